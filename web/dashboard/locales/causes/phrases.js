// Phrases that the server puts into its messages. `{0|thing}` in a translation looks value 0 up under `thing`.

export default {
  // What was not found.
  thing: {
    sale: ["esta venda", "esta venta"],
    draft: ["este rascunho", "este borrador"],
    draw: ["este sorteio", "este sorteo"],
    item: ["este item", "este artículo"],
    place: ["este lugar na fila", "este lugar en la fila"],
    entry: ["esta inscrição", "esta inscripción"],
    hold: ["esta reserva", "esta reserva"],
    order: ["este pedido", "este pedido"],
    charge: ["esta cobrança", "este cobro"],
    payment: ["este pagamento", "este pago"],
    refund: ["este reembolso", "este reembolso"],
    ticket: ["este ingresso", "esta entrada"],
    "ticket in this sale": ["este ingresso nesta venda", "esta entrada en esta venta"],
    invite: ["este convite", "esta invitación"],
    person: ["esta pessoa", "a esta persona"],
    key: ["esta chave", "esta clave"],
    "person or key": ["esta pessoa ou chave", "esta persona o clave"],
    session: ["esta sessão", "esta sesión"],
    file: ["este arquivo", "este archivo"],
    channel: ["este canal", "este canal"],
    "payment method": ["este meio de pagamento", "este medio de pago"],
    "failed notice": ["este aviso entre os que falharam", "este aviso entre los fallidos"],
    "notice to start": ["este aviso entre os pendentes", "este aviso entre los pendientes"],
    "webhook from the dashboard": ["este webhook entre os criados no painel", "este webhook entre los creados en el panel"],
    "one from the dashboard with this name": ["este nome entre os criados no painel", "este nombre entre los creados en el panel", "name among those made in the dashboard"],
  },

  // What has a limit.
  limit: {
    "the number of sales": ["o número de vendas", "el número de ventas"],
    "the number of parties": ["o número de grupos", "el número de grupos"],
    "the number of parties in one service": ["o número de grupos em um turno", "el número de grupos en un servicio"],
    "the number of times that a party is late": ["o número de atrasos de um grupo", "el número de retrasos de un grupo"],
    "the number of drafts": ["o número de rascunhos", "el número de borradores"],
    "the size of a draft, in bytes,": ["o tamanho de um rascunho, em bytes,", "el tamaño de un borrador, en bytes,"],
    "the number of pictures": ["o número de imagens", "el número de imágenes"],
    "the size of all pictures, in bytes,": ["o tamanho de todas as imagens, em bytes,", "el tamaño de todas las imágenes, en bytes,"],
    "the number of people in the team": ["o número de pessoas na equipe", "el número de personas del equipo"],
    "the number of API keys": ["o número de chaves de API", "el número de claves de API"],
    "the number of published keys": ["o número de chaves publicadas", "el número de claves publicadas"],
    "the number of items": ["o número de itens", "el número de artículos"],
    "the number of item ids that a sale ever uses": ["o número de SKUs que uma venda já usou", "el número de SKU que una venta ha usado"],
    "the number of quota ids that a sale ever uses": ["o número de cotas que uma venda já usou", "el número de cupos que una venta ha usado"],
    "the number of invites": ["o número de convites", "el número de invitaciones"],
    "the number of entries": ["o número de inscrições", "el número de inscripciones"],
    "the number of different mixes on the waitlist": ["o número de combinações de itens na lista de espera", "el número de combinaciones de artículos en la lista de espera"],
    "the number of units that an entry waits for": ["o número de unidades por inscrição", "el número de unidades por inscripción"],
    "the number of changes of one entry's contacts": ["o número de trocas de contato de uma inscrição", "el número de cambios de contacto de una inscripción"],
    "the number of changes of a party's size": ["o número de mudanças de tamanho de um grupo", "el número de cambios de tamaño de un grupo"],
    "the number of links for one entry in a day": ["o número de links por dia para uma inscrição", "el número de enlaces al día para una inscripción"],
    "the number of units per person": ["o número de unidades por pessoa", "el número de unidades por persona"],
    "the number of swaps": ["o número de trocas", "el número de cambios"],
    "the number of holds in a sale": ["o número de reservas de uma venda", "el número de reservas de una venta"],
    "the number of charges for one hold": ["o número de cobranças de um pedido", "el número de cobros de un pedido"],
    "the number of payments to refund for one hold": ["o número de pagamentos a devolver de um pedido", "el número de pagos por devolver de un pedido"],
    "the number of places in a day": ["o número de lugares na fila por dia", "el número de lugares en la fila al día"],
    "the number of places and entries in a sale": ["o número de lugares e inscrições de uma venda", "el número de lugares e inscripciones de una venta"],
    "the number of idempotency keys in memory": ["o número de ações recentes", "el número de acciones recientes", "the number of recent actions"],
  },

  // What has a name that is not known.
  kind: {
    key: ["a configuração", "el ajuste", "setting"],
    value: ["a opção", "la opción", "choice"],
    type: ["o tipo de aviso", "el tipo de aviso", "type of notice"],
    item: ["o item", "el artículo"],
    channel: ["o canal", "el canal"],
    "payment method": ["o meio de pagamento", "el medio de pago"],
  },

  // What a value of the wrong type should have been.
  expected: {
    text: ["um texto", "un texto"],
    "a whole number from {} to {}, with no quotes, point or comma": ["um número inteiro de {0|number} a {1|number}, sem ponto nem vírgula", "un número entero de {0|number} a {1|number}, sin punto ni coma", "a whole number from {0|number} to {1|number}, with no point or comma"],
    "hours such as 18:00-23:00": ["um horário como 18:00-23:00", "un horario como 18:00-23:00"],
    "a sale's id": ["o identificador de uma venda", "el identificador de una venta"],
    "an item's id": ["o SKU de um item", "el SKU de un artículo", "an item’s SKU"],
    "a channel's name": ["o nome de um canal", "el nombre de un canal"],
    "a type of notice, such as offer.made": ["um tipo de aviso", "un tipo de aviso", "a type of notice"],
    "a URL": ["um endereço completo", "una dirección completa"],
    "an origin such as https://loja.example": ["um endereço como https://loja.example", "una dirección como https://tienda.example"],
    "a domain such as loja.example": ["um domínio como loja.example", "un dominio como tienda.example"],
    "an address or a block, such as 10.0.0.0/8": ["um endereço IP ou uma faixa, como 10.0.0.0/8", "una dirección IP o un rango, como 10.0.0.0/8"],
    "a file name, path or URL": ["o endereço de uma imagem", "la dirección de una imagen"],
    'a colour such as "#cc420c"': ["uma cor como #cc420c", "un color como #cc420c", "a color such as #cc420c"],
    "a price such as 899.90": ["um preço como 899,90", "un precio como 899,90"],
    "a currency such as BRL": ["uma moeda como BRL", "una moneda como BRL"],
    "a duration such as 90s": ["uma duração como 90s", "una duración como 90s"],
    "a rate such as 20/s, or auto": ["um ritmo como 20/s, ou auto", "un ritmo como 20/s, o auto"],
    "a rate such as 10/s": ["um ritmo como 10/s", "un ritmo como 10/s"],
    "a date and time such as 2027-03-01 10:00": ["uma data com horário, como 2027-03-01 10:00", "una fecha con hora, como 2027-03-01 10:00"],
    "a time zone such as America/Sao_Paulo": ["um fuso horário como America/Sao_Paulo", "una zona horaria como America/Bogota"],
    "hours such as 22:00-08:00": ["um intervalo como 22:00-08:00", "un intervalo como 22:00-08:00"],
    "false, or its settings by key": ["sim ou não", "sí o no", "yes or no"],
  },

  // What a payment provider did, or what its account can do.
  provider: {
    "refused the credentials": ["recusou as credenciais", "rechazó las credenciales"],
    "redirects; check base_url": ["redireciona para outro lugar; confira o endereço da API", "redirige a otro lugar; revisa la dirección de la API", "redirects; check the API’s address"],
    "has failed for good": ["falhou de vez", "falló de forma definitiva"],
    "is still working on this": ["ainda está processando", "aún lo está procesando"],
    "refused the request": ["recusou a solicitação", "rechazó la solicitud"],
    "is busy or failing": ["está ocupado ou falhando", "está ocupado o fallando"],
    "takes Pix": ["aceita Pix", "acepta Pix"],
    "does not take Pix; register a Pix key in it": ["não aceita Pix; cadastre uma chave Pix nela", "no acepta Pix; registra una clave Pix en ella"],
  },

  // Where a channel's test goes.
  recipient: {
    "an e-mail address": ["um endereço de e-mail", "una dirección de correo"],
    "a phone number": ["um número de telefone", "un número de teléfono"],
    "a device's token": ["um token de aparelho", "el token de un dispositivo"],
    "a browser's subscription, as JSON": ["uma assinatura de navegador, em JSON", "la suscripción de un navegador, en JSON"],
  },

  // The headings that a file needs. Each must be one that the server reads.
  columns: {
    "email or phone (or celular)": ["“e-mail” ou “telefone”", "“correo” o “teléfono”"],
    "valor, crédito or amount": ["“valor” ou “crédito”", "“valor” o “crédito”"],
    "code, cpf, email or account": ["“código”, “CPF”, “e-mail” ou “conta”", "“código”, “CPF”, “correo” o “cuenta”"],
  },

  // Single words in remarks on a list.
  word: {
    day: ["dia", "día"],
    month: ["mês", "mes"],
    "e-mail": ["e-mail", "correo"],
    phone: ["telefone", "teléfono"],
    CPF: ["CPF", "CPF"],
  },
};
