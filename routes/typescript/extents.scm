; inherits: ecmascript
(ambient_declaration) @wrapper
(enum_body) @list
(property_signature name: (property_identifier) @name) @definition.property
[(function_signature) (method_signature)] @overload
(enum_body (property_identifier) @positional)
(enum_body (enum_assignment) @positional . (property_identifier))
; A property that a constructor's parameter declares is that parameter too.
[(required_parameter) (optional_parameter)] @entangled
