extends: substitution
message: "Write '%s', not '%s'."
level: error
ignorecase: true
swap:
  at this point in time: now
  due to the fact that: because
  in order to: to
  in the event that: if
  prior to: before
  utilize: use
