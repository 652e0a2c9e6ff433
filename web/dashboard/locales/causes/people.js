// Accounts, keys, and people's details.

export default {
  // Signing in
  "the e-mail address or the password is wrong": ["o e-mail ou a senha estão errados", "el correo o la contraseña son incorrectos"],
  "give the code from your authenticator app": ["digite o código do seu aplicativo autenticador", "escribe el código de tu aplicación de autenticación"],
  "turn off the second factor first": ["desative antes a verificação em duas etapas", "desactiva antes la verificación en dos pasos"],
  "is wrong": ["não confere", "no coincide"],
  "is wrong, or has been used": ["não confere, ou já foi usado", "no coincide, o ya se usó"],
  "there were too many wrong tries; try again after Retry-After": ["houve muitas tentativas erradas; tente de novo mais tarde", "hubo demasiados intentos fallidos; inténtalo más tarde", "there were too many wrong tries; try again later"],
  "too many wrong keys have come from this address; try again after Retry-After": ["vieram muitas chaves erradas desta rede; tente de novo mais tarde", "llegaron demasiadas claves incorrectas desde esta red; inténtalo más tarde", "too many wrong keys have come from this network; try again later"],
  "the session has ended; sign in again": ["a sessão terminou; entre de novo", "la sesión terminó; vuelve a entrar"],
  "the link has been used, or has expired": ["o link já foi usado, ou expirou", "el enlace ya se usó, o venció"],
  "this route takes {}the admin key, as Authorization: Bearer KEY": ["a chave está errada, ou não vale mais", "la clave es incorrecta, o ya no es válida", "the key is wrong, or no longer works"],
  "this route takes the admin key, not the shop key": ["use a chave de administração, e não a da loja", "usa la clave de administración, no la de la tienda", "use the admin key, not the shop key"],
  "this route takes the admin key itself": ["use a própria chave de administração", "usa la propia clave de administración", "use the admin key itself"],

  // Roles
  "this takes the permission {}": ["sua função na equipe não inclui esta ação; fale com um dono", "tu rol en el equipo no incluye esta acción; habla con un propietario", "your role does not include this; ask an owner"],
  "your access is limited to other sales": ["seu acesso é limitado a outras vendas", "tu acceso se limita a otras ventas"],
  "this is for a person who has signed in": ["para isso, entre com e-mail e senha", "para esto, entra con correo y contraseña", "for this, sign in with an e-mail address and a password"],
  "someone in the team has this e-mail address": ["alguém da equipe já usa este e-mail", "alguien del equipo ya usa este correo"],
  "an owner has every sale": ["um dono tem acesso a todas as vendas", "un propietario tiene acceso a todas las ventas"],
  "this is the only owner; make another owner first": ["este é o único dono; torne outra pessoa dona antes", "este es el único propietario; nombra antes a otro"],
  "must have from 1 to {} sales": ["escolha de 1 a {0|number} vendas", "elige de 1 a {0|number} ventas"],
  "needs at least one, and cannot have team": ["escolha pelo menos uma; uma chave não pode gerenciar a equipe", "elige al menos uno; una clave no puede gestionar el equipo", "choose at least one; a key cannot manage the team"],
  "must be the id of a person or a key": ["escolha uma pessoa ou uma chave", "elige una persona o una clave", "choose a person or a key"],
  "a rotation is running; finish it first": ["já há uma troca em andamento; conclua essa antes", "ya hay un cambio en curso; termínalo antes"],
  "a new key is already waiting to sign": ["já há uma chave nova esperando para entrar em uso", "ya hay una clave nueva esperando para entrar en uso"],

  // Finding and erasing
  "give at least one of id, account, email, phone and cpf": ["informe pelo menos um dado: conta, e-mail, telefone ou CPF", "indica al menos un dato: cuenta, correo, teléfono o CPF", "give at least one detail: an account, an e-mail address, a phone or a CPF"],
  "these details belong to several people; add a CPF or an e-mail address, or give the records' ids": ["estes dados são de mais de uma pessoa; acrescente um CPF ou um e-mail", "estos datos son de más de una persona; añade un CPF o un correo", "these details belong to several people; add a CPF or an e-mail address"],
  "must be 32 hexadecimal digits": ["não é o identificador de um cadastro", "no es el identificador de un registro", "is not the id of a record"],

  // Details
  "is required in this sale": ["campo obrigatório nesta venda", "campo obligatorio en esta venta"],
  "an entry needs an email or a phone": ["uma inscrição precisa de e-mail ou telefone", "una inscripción necesita un correo o un teléfono"],
  "must have 11 digits, with the right check digits": ["deve ter 11 dígitos, com os dígitos verificadores corretos", "debe tener 11 dígitos, con los dígitos verificadores correctos"],
  "must be at most 200 characters long, on one line": ["deve ter no máximo 200 caracteres, em uma só linha", "debe tener 200 caracteres como máximo, en una sola línea"],
  "must be a country's two-letter code, such as BR, PT or GB": ["deve ser o código de duas letras de um país, como BR ou PT", "debe ser el código de dos letras de un país, como MX, AR o ES"],
  "must be one number, with only digits, spaces and + ( ) -": ["deve ser um só número, apenas com dígitos, espaços e + ( ) -", "debe ser un solo número, solo con dígitos, espacios y + ( ) -"],
  "must start with + and its country code": ["deve começar com + e o código do país", "debe empezar con + y el código del país"],
  "must have a country code and 8 to 15 digits in all": ["deve ter o código do país e de 8 a 15 dígitos no total", "debe tener el código del país y de 8 a 15 dígitos en total"],
  "must be a Brazilian number with its area code, or start with + and its country code": ["deve ser um número brasileiro com DDD, ou começar com + e o código do país", "debe ser un número de Brasil con su código de área, o empezar con + y el código del país"],
  "must be a whole number of the shop's country, or start with + and its country code": ["deve ser um número completo do país da loja, ou começar com + e o código do país", "debe ser un número completo del país de la tienda, o empezar con + y el código del país"],
  "must be one address such as ana@loja.example, without accents": ["deve ser um só endereço, como ana@loja.example, sem acentos", "debe ser una sola dirección, como ana@tienda.example, sin tildes"],
  "must be an address such as ana@loja.example": ["deve ser um endereço como ana@loja.example", "debe ser una dirección como ana@tienda.example"],
  "must have 8 to 17 digits": ["deve ter de 8 a 17 dígitos", "debe tener de 8 a 17 dígitos"],
  "must be at most {} bytes long, with no control characters": ["deve ter no máximo {0} caracteres, e nenhum caractere invisível", "debe tener {0} caracteres como máximo, y ninguno invisible"],
  "must be 1 to {} ASCII characters, with no spaces": ["deve ter de 1 a {0|number} caracteres, sem acentos nem espaços", "debe tener de 1 a {0|number} caracteres, sin tildes ni espacios"],
  "must be at a push service that a web_push channel allows": ["deve ser de um serviço que o canal Web Push aceita", "debe ser de un servicio que el canal Web Push acepte", "must be at a push service that the Web Push channel allows"],
  "p256dh must be 65 bytes and auth 16, in base64url": ["as chaves desta assinatura do navegador são inválidas", "las claves de esta suscripción del navegador no son válidas"],
};
