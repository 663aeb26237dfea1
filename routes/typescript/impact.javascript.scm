; inherits: ecmascript
((field_definition value: (_) @deferred) @_field (#not-match? @_field "^static\\b"))
