; inherits: ecmascript
(field_definition property: (_) @name value: [(arrow_function) (function_expression)]) @definition.method
(field_definition property: [(property_identifier) (private_property_identifier)] @name) @definition.property
(formal_parameters (identifier) @name @definition.parameter)
