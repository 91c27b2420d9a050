/** Codes that are numbered like syntax errors but come from the type checker, so they do not stop it. */
const CHECKER_CODES = new Set([
  1016, 1036, 1038, 1039, 1046, 1064, 1117, 1149, 1192, 1202, 1203, 1205, 1206, 1208, 1219, 1238, 1239, 1240, 1241,
  1252, 1254, 1259, 1261, 1270, 1271, 1272, 1286, 1287, 1293, 1294, 1295, 1308, 1309, 1320, 1323, 1343, 1345, 1355,
  1360, 1361, 1362, 1371, 1375, 1378, 1431, 1432, 1444, 1470, 1471, 1479, 1484, 1485, 1501, 1503, 1541, 1542, 1543,
  1544, 5076, 5097, 6133, 6137, 6138, 6142, 6192, 6196, 6198, 6199, 6205, 6234, 6263, 6307, 17004, 17009, 18013, 18028,
  18046, 18047, 18048, 18049, 18050,
]);

/** Codes outside the syntax ranges that the parser reports. */
const PARSER_CODES = new Set([2427, 2457, 2657, 2754, 2809, 2819]);

/** Whether a TypeScript error comes from the type checker. Any other is in the syntax or the config. */
export function isFromChecker(code: number): boolean {
  const isInCheckerRange =
    (code >= 2000 && code < 5000) || (code >= 7000 && code < 8000) || (code >= 9000 && code < 10_000);
  return CHECKER_CODES.has(code) || (isInCheckerRange && !PARSER_CODES.has(code));
}
