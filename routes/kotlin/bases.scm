(class_declaration (type_identifier) @name) @type
(object_declaration (type_identifier) @name) @type
(type_alias (type_identifier) @name (user_type (type_identifier) @base .)) @alias

; The last word of a qualified name stands before the type arguments, or at the end.
(delegation_specifier (user_type (type_identifier) @base .))
(delegation_specifier (user_type (type_identifier) @base . (type_arguments)))
(delegation_specifier (_ (user_type (type_identifier) @base .)))
(delegation_specifier (_ (user_type (type_identifier) @base . (type_arguments))))
