; A group in brackets is a list of declarations, each of which stands alone.
([(type_declaration) (const_declaration) (var_declaration)] @wrapper (#not-match? @wrapper "^\\w+\\s*\\("))

(var_spec (identifier) (identifier) value: (_)) @entangled
(const_spec (identifier) (identifier) value: (_)) @entangled
(short_var_declaration left: (expression_list (_) (_))) @entangled
(range_clause) @entangled
(_ initializer: (_) @entangled)

(const_spec !value) @positional
((const_spec) @positional (#match? @positional "\\biota\\b"))
