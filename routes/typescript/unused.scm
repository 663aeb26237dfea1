; inherits: ecmascript
(program (abstract_class_declaration name: (_) @name) @candidate.class)
(program (type_alias_declaration name: (_) @name) @candidate.type)
(program (interface_declaration name: (_) @name) @candidate.interface)
(program (enum_declaration name: (_) @name) @candidate.enum)
(export_statement (abstract_class_declaration name: (_) @name) @candidate.class)
(export_statement (type_alias_declaration name: (_) @name) @candidate.type)
(export_statement (interface_declaration name: (_) @name) @candidate.interface)
(export_statement (enum_declaration name: (_) @name) @candidate.enum)
(public_field_definition name: (private_property_identifier) @name) @candidate.field
((public_field_definition (accessibility_modifier) @_access name: (_) @name @private) @candidate.field (#eq? @_access "private"))
((method_definition (accessibility_modifier) @_access name: (_) @private) (#eq? @_access "private"))

(class_body (decorator) . (comment)* . (method_definition name: (_) @called))
(public_field_definition (decorator) name: (_) @called)
(method_definition (override_modifier) name: (_) @kept)
(ambient_declaration) @kept
(internal_module) @kept
