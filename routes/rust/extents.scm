(attribute_item) @decorator
[(field_declaration_list) (enum_variant_list)] @list
