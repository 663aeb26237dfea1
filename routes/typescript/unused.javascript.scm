; inherits: ecmascript
(field_definition property: (private_property_identifier) @name) @candidate.field
(method_definition (decorator) name: (_) @called)
