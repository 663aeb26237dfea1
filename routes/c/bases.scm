(class_specifier name: [(template_type name: (_) @name) (type_identifier) @name (qualified_identifier) @name] body: (_)) @type
(struct_specifier name: [(template_type name: (_) @name) (type_identifier) @name (qualified_identifier) @name] body: (_)) @type

(base_class_clause [(type_identifier) @base (template_type name: (_) @base)])
(base_class_clause (qualified_identifier) @base (#not-match? @base ">$"))
(base_class_clause
  (qualified_identifier
    name: [
      (template_type name: (_) @base)
      (qualified_identifier
        name: [(template_type name: (_) @base) (qualified_identifier name: (template_type name: (_) @base))])
    ]))

(alias_declaration
  name: (_) @name
  type: (type_descriptor . type: [(type_identifier) @base (template_type name: (_) @base)] .)) @alias
(type_definition type: (type_identifier) @base declarator: (type_identifier) @name) @alias
