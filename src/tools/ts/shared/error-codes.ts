/** Codes that are numbered like syntax errors but come from the type checker, so they do not stop it. */
const CHECKER_CODES = new Set([
  1015, 1016, 1036, 1038, 1039, 1046, 1064, 1117, 1149, 1155, 1183, 1192, 1202, 1203, 1205, 1206, 1208, 1219, 1238,
  1239, 1240, 1241, 1252, 1254, 1259, 1261, 1270, 1271, 1272, 1286, 1287, 1293, 1294, 1295, 1308, 1309, 1320, 1323,
  1337, 1343, 1345, 1355, 1360, 1361, 1362, 1371, 1375, 1378, 1431, 1432, 1444, 1470, 1471, 1479, 1484, 1485, 1501,
  1503, 1541, 1542, 1543, 1544, 5076, 5097, 6133, 6137, 6138, 6142, 6192, 6196, 6198, 6199, 6205, 6234, 6263, 6307,
  17001, 17004, 17009, 18004, 18013, 18028, 18046, 18047, 18048, 18049, 18050,
]);

/** Codes outside the syntax ranges that the parser reports. */
const PARSER_CODES = new Set([2427, 2457, 2657, 2754, 2809, 2819]);

/** Whether a TypeScript error comes from the type checker. Any other is in the syntax or the config. */
export function isFromChecker(code: number): boolean {
  const isInCheckerRange =
    (code >= 2000 && code < 5000) || (code >= 7000 && code < 8000) || (code >= 9000 && code < 10_000);
  return CHECKER_CODES.has(code) || (isInCheckerRange && !PARSER_CODES.has(code));
}

/** The other codes that TypeScript's scanner and parser report. */
const SYNTAX_CODES = new Set([
  1002, 1003, 1005, 1007, 1010, 1011, 1012, 1034, 1068, 1084, 1109, 1110, 1121, 1124, 1125, 1126, 1127, 1128, 1129,
  1130, 1131, 1132, 1134, 1135, 1136, 1137, 1138, 1139, 1140, 1142, 1144, 1145, 1146, 1160, 1161, 1177, 1178, 1179,
  1180, 1181, 1185, 1198, 1199, 1209, 1260, 1351, 1352, 1353, 1357, 1359, 1381, 1382, 1385, 1386, 1387, 1388, 1389,
  1390, 1433, 1434, 1435, 1436, 1437, 1438, 1439, 1440, 1441, 1442, 1443, 1453, 1472, 1477, 1478, 1487, 1488, 1489,
  1490, 2458, 6188, 6189, 17002, 17006, 17007, 17008, 17014, 17015, 17021, 18009, 18026, 18029, 18030,
]);

/** Whether a TypeScript error says that a file does not parse. It suits a tool that checks on past such a file. */
export function isSyntaxError(code: number): boolean {
  return SYNTAX_CODES.has(code) || PARSER_CODES.has(code);
}
