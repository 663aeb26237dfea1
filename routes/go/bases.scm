; Other types satisfy an interface without naming it, which only a server can tell.
(type_spec name: (_) @name type: (interface_type (type_elem . [(type_identifier) (qualified_type)] @base .))) @type
