id: named-exports
language: TypeScript
severity: error
message: Export by name, so that each thing has one name and a module's surface can be read.
ignores:
  - '**/*.config.*'
  - '**/*.d.ts'
  # A framework finds these by their names, and takes their default exports.
  - '**/*.stories.*'
  - '**/app/**/{page,layout,template,loading,error,global-error,not-found,default,robots,sitemap,manifest}.*'
  - '**/{pages,app/routes}/**'
  - '**/{middleware,worker,global-setup}.*'
rule:
  any:
    - kind: export_statement
      regex: ^export\s+(default\b|=|(type\s+)?\*\s*from\b)
    - kind: export_specifier
      regex: (^|\sas\s+)default$
