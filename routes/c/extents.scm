(template_declaration) @wrapper
(attribute_declaration) @decorator
(enumerator_list) @list
(enumerator !value) @positional
(enumerator_list (enumerator) @positional . (enumerator !value))
; An initialiser gives a struct's fields in order.
((struct_specifier body: (_ (field_declaration) @positional)) (#not-match? @positional "\\)\\s*(const)?;$"))
