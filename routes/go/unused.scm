(source_file (function_declaration name: (_) @name) @candidate.function)
(source_file (method_declaration name: (_) @name) @candidate.method)
(source_file (type_declaration (type_spec name: (_) @name) @candidate.type))
(source_file (const_declaration (const_spec . name: (_) @name value: (_)) @candidate.constant))
(source_file (var_declaration (var_spec . name: (_) @name) @candidate.variable))

((_ name: [(identifier) (field_identifier) (type_identifier)] @kept) (#match? @kept "^([^a-z_]|_$)"))
((function_declaration name: (_) @called) (#any-of? @called "main" "init"))
(field_declaration name: (_) @called tag: (_))
((const_declaration) @kept (#match? @kept "\\biota\\b"))
(var_spec (identifier) (identifier)) @kept
(const_spec (identifier) (identifier)) @kept
(((comment) @_directive . (_ name: (_) @called)) (#match? @_directive "^//(export |go:)"))

((call_expression function: (_) @_callee) @effect (#not-match? @_callee "^(errors\\.New|fmt\\.Errorf|regexp\\.MustCompile|make|new|len)$"))
(func_literal) @deferred
