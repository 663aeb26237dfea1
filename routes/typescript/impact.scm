; inherits: ecmascript
(abstract_class_declaration name: (_) @name)
(enum_declaration name: (_) @name)
(internal_module name: (_) @name)
(import_alias . (identifier) @name)
(import_require_clause (identifier) @name)
[(interface_declaration name: (_) @name) (type_alias_declaration name: (_) @name) (function_signature name: (_) @name)] @type
((public_field_definition value: (_) @deferred) @_field (#not-match? @_field "^(\\w+\\s+)?static\\b"))
(export_statement "=") @effect
