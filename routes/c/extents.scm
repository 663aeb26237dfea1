(template_declaration) @wrapper
(attribute_declaration) @decorator
(enumerator_list) @list
(enumerator !value) @positional
(enumerator_list (enumerator) @positional . (enumerator !value))
