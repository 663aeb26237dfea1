[(variable_declaration) (field_declaration) (event_field_declaration) (local_declaration_statement)] @wrapper
(attribute_list) @decorator
(enum_member_declaration_list) @list
(enum_member_declaration !value) @positional
(parameter) @entangled
