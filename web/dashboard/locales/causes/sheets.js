// Remarks on a list, a file of invites or a bank statement.

export default {
  "nothing was imported; `report.problems` has the causes": ["nada foi importado; corrija os problemas do arquivo e tente de novo", "no se importó nada; corrige los problemas del archivo e inténtalo de nuevo", "nothing was imported; correct the file’s problems and try again"],
  "units are free, so the import would make {} offers at once": ["há unidades livres, então a importação faria ofertas na hora: {0|number}", "hay unidades libres, así que la importación haría ofertas de inmediato: {0|number}"],
  "the rows to add are no longer those of the preview": ["as linhas a adicionar não são mais as da prévia; confira de novo", "las filas por añadir ya no son las de la vista previa; revísalas de nuevo"],
  "the statement cannot be read: {}": ["não foi possível ler o extrato: {0|cause}", "no se pudo leer el extracto: {0|cause}"],
  "line {}: {}": ["linha {0}: {1|cause}", "línea {0}: {1|cause}"],

  // The file
  "the file cannot be read": ["não foi possível ler o arquivo", "no se pudo leer el archivo"],
  "the file is empty": ["o arquivo está vazio", "el archivo está vacío"],
  "a file has at most {} bytes": ["um arquivo pode ter no máximo {0|size}", "un archivo puede tener {0|size} como máximo", "a file has at most {0|size}"],
  "a file has at most {} columns": ["um arquivo pode ter no máximo {0|number} colunas", "un archivo puede tener {0|number} columnas como máximo"],
  "a file has at most {} rows; split it, and import the parts in order": ["um arquivo pode ter no máximo {0|number} linhas; divida-o e importe as partes em ordem", "un archivo puede tener {0|number} filas como máximo; divídelo e importa las partes en orden"],
  "a file has at most {} filled cells; remove the columns that are not needed": ["um arquivo pode ter no máximo {0|number} células preenchidas; remova as colunas desnecessárias", "un archivo puede tener {0|number} celdas llenas como máximo; quita las columnas que no hagan falta"],
  "this is an old .xls workbook, or one with a password; save it as .xlsx or CSV, without one": ["esta planilha é um .xls antigo, ou tem senha; salve como .xlsx ou CSV, sem senha", "este libro es un .xls antiguo, o tiene contraseña; guárdalo como .xlsx o CSV, sin contraseña"],
  "this is not an .xlsx workbook that can be read ({}); save it again as .xlsx or CSV": ["não foi possível ler esta planilha; salve de novo como .xlsx ou CSV", "no se pudo leer este libro; guárdalo de nuevo como .xlsx o CSV"],
  "a workbook unpacks to at most {} bytes; save the list as CSV": ["a planilha passa de {0|size} depois de descompactada; salve a lista como CSV", "el libro supera los {0|size} al descomprimirse; guarda la lista como CSV", "a workbook unpacks to at most {0|size}; save the list as CSV"],
  'the sheets "{}" and "{}" both look like a list; save the one to import as a file of its own': ["as abas “{0}” e “{1}” parecem listas; salve em um arquivo separado a que você quer importar", "las hojas “{0}” y “{1}” parecen listas; guarda en un archivo aparte la que quieras importar"],
  "this is not text in the file's encoding, or its accents were lost earlier; save the list as CSV UTF-8 or .xlsx": ["há caracteres ilegíveis aqui, ou os acentos se perderam; salve a lista como CSV UTF-8 ou .xlsx", "aquí hay caracteres ilegibles, o se perdieron las tildes; guarda la lista como CSV UTF-8 o .xlsx"],
  'a quote (") opens here and is not closed on this row': ['há aspas (") que abrem aqui e não fecham nesta linha', 'hay comillas (") que se abren aquí y no se cierran en esta fila'],
  "the file ends inside a transaction; download it again": ["o arquivo termina no meio de uma transação; baixe de novo", "el archivo termina en medio de una transacción; descárgalo de nuevo"],

  // Columns
  "no header was found: a line with at most {} above it must name the columns, with {} among them, separated by commas, semicolons or tabs": ["não há cabeçalho: uma linha, com no máximo {0} acima dela, deve dar nome às colunas, incluindo {1|columns}, separadas por vírgula, ponto e vírgula ou tabulação", "no hay encabezado: una línea, con {0} como máximo por encima, debe nombrar las columnas, entre ellas {1|columns}, separadas por comas, punto y coma o tabulaciones"],
  'the columns "{}" and "{}" mean the same; rename or delete the one to leave out': ["as colunas “{0}” e “{1}” significam a mesma coisa; renomeie ou apague a que deve ficar de fora", "las columnas “{0}” y “{1}” significan lo mismo; renombra o borra la que deba quedar fuera"],
  "columns that are not read: {}": ["colunas que não são lidas: {0}", "columnas que no se leen: {0}"],
  "say which column has the e-mail addresses or the phones": ["indique qual coluna tem os e-mails ou os telefones", "indica qué columna tiene los correos o los teléfonos"],
  "no column names the item; add one headed item, or give it with --item": ["nenhuma coluna indica o item; escolha um item para todas as linhas, ou inclua uma coluna “item”", "ninguna columna indica el artículo; elige uno para todas las filas, o añade una columna “item”", "no column names the item; choose an item for all rows, or add a column headed “item”"],
  "the list has several dates of an event series; export one date at a time": ["a lista tem várias datas de uma série de eventos; exporte uma data de cada vez", "la lista tiene varias fechas de una serie de eventos; exporta una fecha a la vez"],

  // Rows
  "the row has more cells than the header has columns": ["a linha tem mais células do que o cabeçalho tem colunas", "la fila tiene más celdas que columnas el encabezado"],
  "the row has more cells than the header; a value with a comma or semicolon needs quotes": ["a linha tem mais células que o cabeçalho; um valor com vírgula ou ponto e vírgula precisa de aspas", "la fila tiene más celdas que el encabezado; un valor con coma o punto y coma necesita comillas"],
  "the header again, passed over": ["cabeçalho repetido, ignorado", "encabezado repetido, omitido"],
  "the row has neither an e-mail address nor a phone": ["a linha não tem e-mail nem telefone", "la fila no tiene correo ni teléfono"],
  "the row names no item; fill it in, or give one for such rows with --item": ["a linha não indica o item; preencha, ou escolha um item para as linhas sem item", "la fila no indica el artículo; complétala, o elige un artículo para las filas que no lo tengan", "the row names no item; fill it in, or choose an item for such rows"],
  'the sale has no item "{}"; its items are {}': ["a venda não tem o item “{0}”; os itens são {1}", "la venta no tiene el artículo “{0}”; sus artículos son {1}"],
  '"{}" could be any of the items {}; write the id': ["“{0}” pode ser qualquer um dos itens {1}; escreva o SKU", "“{0}” puede ser cualquiera de los artículos {1}; escribe el SKU", "“{0}” could be any of the items {1}; write the SKU"],
  'the products "{}" and "{}" would both be item "{}"; import one product at a time': ["os produtos “{0}” e “{1}” virariam o mesmo item, “{2}”; importe um produto de cada vez", "los productos “{0}” y “{1}” serían el mismo artículo, “{2}”; importa un producto a la vez"],
  'it is not clear whether "{}" is still waiting; write waiting or done': ["não dá para saber se “{0}” quer dizer que a pessoa ainda espera; escreva “aguardando” ou “atendido”", "no queda claro si “{0}” significa que la persona sigue esperando; escribe “en espera” o “atendido”"],
  "is empty here but not in other rows, so this row's place in the list is not known": ["está em branco aqui, mas não nas outras linhas, então não dá para saber a posição desta pessoa", "está en blanco aquí, pero no en otras filas, así que no se sabe la posición de esta persona"],
  "a spreadsheet shortened this number and its digits are lost; format the column as text and enter it again": ["a planilha abreviou este número, e os dígitos se perderam; formate a coluna como texto e digite de novo", "la hoja de cálculo abrevió este número, y se perdieron sus dígitos; da formato de texto a la columna y escríbelo de nuevo"],
  '"{}" is not a whole number that fits here': ["“{0}” não é um número inteiro válido aqui", "“{0}” no es un número entero válido aquí"],
  '"{}" is not a date such as 2026-11-02 09:15 or {}': ["“{0}” não é uma data como 2026-11-02 09:15 ou {1}", "“{0}” no es una fecha como 2026-11-02 09:15 o {1}"],
  '"{}" is not in the years {} to {}': ["“{0}” não está entre os anos {1} e {2}", "“{0}” no está entre los años {1} y {2}"],
  "\"{}\" has the {} first, but the server's locale puts the {} first; write the dates as 2026-11-02 09:15": ["“{0}” começa pelo {1|word}, mas no idioma da loja o {2|word} vem primeiro; escreva as datas como 2026-11-02 09:15", "“{0}” empieza por el {1|word}, pero en el idioma de la tienda va primero el {2|word}; escribe las fechas como 2026-11-02 09:15", "“{0}” has the {1|word} first, but the shop’s language puts the {2|word} first; write the dates as 2026-11-02 09:15"],
  "the CPF had lost its leading zeros, and was padded to {}": ["o CPF tinha perdido os zeros iniciais, e foi completado para {0}", "el CPF había perdido los ceros iniciales, y se completó a {0}"],
  'skipped: its status is "{}"': ["ignorada: a situação é “{0}”", "omitida: su estado es “{0}”"],
  "skipped: the same person as line {}, by {}": ["ignorada: é a mesma pessoa da linha {0}, pelo {1|word}", "omitida: es la misma persona de la línea {0}, por el {1|word}"],
  "skipped: this person has or had an entry in the sale": ["ignorada: esta pessoa tem ou já teve uma inscrição nesta venda", "omitida: esta persona tiene o tuvo una inscripción en esta venta"],
  "no channel of this sale reaches this contact, so the person will not be told of an offer": ["nenhum canal desta venda chega a este contato, então a pessoa não será avisada de uma oferta", "ningún canal de esta venta llega a este contacto, así que no se avisará a la persona de una oferta"],

  // Invites
  "the row has no code, nor a detail that the sale's `identity` asks for": ["a linha não tem código, nem um dado que a venda pede aos visitantes", "la fila no tiene código, ni un dato que la venta pida a los visitantes", "the row has no code, nor a detail that the sale asks visitors for"],
  "`uses` is only for codes; `per_person` limits a person": ["o número de usos só vale para códigos; para uma pessoa, vale o limite de unidades por pessoa", "el número de usos solo vale para códigos; para una persona, vale el límite de unidades por persona", "the number of uses is only for codes; a person is limited by the units per person"],
  "uses must be a whole number, with no point or comma": ["o número de usos deve ser inteiro, sem ponto nem vírgula", "el número de usos debe ser entero, sin punto ni coma"],
  "the code is the same as on line {}": ["o código é igual ao da linha {0}", "el código es igual al de la línea {0}"],
  "a code has {} to {} letters and digits": ["um código tem de {0} a {1} letras e números", "un código tiene de {0} a {1} letras y números"],
  "an account has at most {} bytes, on one line": ["uma conta tem no máximo {0} caracteres, em uma só linha", "una cuenta tiene {0} caracteres como máximo, en una sola línea"],
  "this looks like a row of totals, and anyone could guess it as a code; delete the row": ["isto parece uma linha de totais, e qualquer um adivinharia este código; apague a linha", "esto parece una fila de totales, y cualquiera adivinaría este código; borra la fila"],
};
