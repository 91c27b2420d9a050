extends: existence
message: "Leave out '%s': it tells the reader nothing."
level: error
ignorecase: true
tokens:
  - basically
  - it should be noted that
  - needless to say
  - obviously
  - of course
  - simply
