// Messages that are not spelled out in Vez's source: serde writes them, or they are edited from another.

export default {
  "invalid type: {}, expected {}": ["deve ser {1|expected}", "debe ser {1|expected}", "must be {1|expected}"],
  "invalid value: {}, expected {}": ["deve ser {1|expected}", "debe ser {1|expected}", "must be {1|expected}"],
  "invalid type: {}, expected a boolean": ["deve ser sim ou não", "debe ser sí o no", "must be yes or no"],
  "invalid type: {}, expected a string": ["deve ser um texto", "debe ser un texto", "must be text"],
  "invalid type: {}, expected a sequence": ["deve ser uma lista", "debe ser una lista", "must be a list"],
  "invalid {}, expected a whole number that is neither negative nor in the billions": ["deve ser um número inteiro, nem negativo nem na casa dos bilhões", "debe ser un número entero, ni negativo ni de miles de millones", "must be a whole number that is neither negative nor in the billions"],
  "invalid type: {}": ["este tipo de valor não serve aqui", "este tipo de valor no sirve aquí", "this kind of value does not fit here"],
  "invalid value: {}": ["este valor não serve aqui", "este valor no sirve aquí", "this value does not fit here"],
  "duplicate field `{}`": ["“{0}” aparece duas vezes", "“{0}” aparece dos veces", "“{0}” is given twice"],
  "a channel's name is 1 to {} letters without accents, digits, - or _": ["deve ter de 1 a {0} caracteres: letras sem acento, números, - ou _", "debe tener de 1 a {0} caracteres: letras sin tilde, números, - o _", "must be 1 to {0} letters without accents, digits, - or _"],
};
