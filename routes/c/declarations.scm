(preproc_function_def name: (_) @name) @definition.function
(preproc_def name: (_) @name) @definition.constant
; Without a body, `struct item *next` only mentions a type.
(class_specifier name: (type_identifier) @name body: (_)) @definition.class
(struct_specifier name: (type_identifier) @name body: (_)) @definition.struct
(union_specifier name: (type_identifier) @name body: (_)) @definition.struct
(enum_specifier name: (type_identifier) @name body: (_)) @definition.enum
(enumerator name: (_) @name) @definition.member
(namespace_definition name: (namespace_identifier) @name) @definition.namespace
(alias_declaration name: (_) @name) @definition.type
(for_range_loop declarator: [(identifier) @name @definition.variable (_ (identifier) @name @definition.variable)])

; Declarators nest to any depth, so declarations and their names are captured apart.
(function_definition) @definition.function
(type_definition) @definition.type
(field_declaration) @definition.field
(declaration) @definition.variable
[(parameter_declaration) (optional_parameter_declaration)] @definition.parameter

(function_declarator declarator: [(identifier) (field_identifier)] @name @prototype)
(function_declarator
  declarator: [
    (qualified_identifier scope: (_) @owner name: (identifier) @name @prototype)
    (qualified_identifier name: (qualified_identifier scope: (_) @owner name: (identifier) @name @prototype))
  ])
(_ declarator: [(identifier) (field_identifier) (type_identifier)] @name)
(reference_declarator [(identifier) (field_identifier)] @name)

[(compound_statement) (lambda_expression) (for_statement) (for_range_loop)] @scope
(this) @receiver
