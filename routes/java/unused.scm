; Other projects and reflection can reach all but private members.
((method_declaration (modifiers) @_modifiers name: (_) @name @private) @candidate.method (#match? @_modifiers "\\bprivate\\b"))
((field_declaration (modifiers) @_modifiers declarator: (variable_declarator name: (_) @name @private) @candidate.field)
  (#match? @_modifiers "\\bprivate static\\b"))

((method_declaration (modifiers [(annotation) (marker_annotation)] @_annotation) name: (_) @called)
  (#not-match? @_annotation "^@(Deprecated|SuppressWarnings|Test)\\b"))
(field_declaration (modifiers [(annotation) (marker_annotation)]) declarator: (_ name: (_) @called))
((_ name: (identifier) @called)
  (#any-of? @called "main" "serialVersionUID" "readObject" "writeObject" "readResolve" "writeReplace" "readObjectNoData"))

[(method_invocation) (object_creation_expression)] @effect
(lambda_expression) @deferred
