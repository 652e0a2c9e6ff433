## Every page

refresh = Actualizar
languages = Idioma
reconnecting = Reconectando…
reconnecting-place = Reconectando… Tu lugar está a salvo.
number = Tu número
units =
    { $count ->
        [one] { $count } unidad
       *[other] { $count } unidades
    }
shop-back = Volver a la tienda
shop-go = Ir a la tienda
shop-none = Ya puedes cerrar esta página.
countdown-left = Tiempo restante
countdown-choose = Para elegir
countdown-until = hasta { $time }
countdown-warning = Se te acaba el tiempo.

## Before joining

scheduled-title = La fila aún no abre
scheduled-countdown = Abre en
scheduled-at = Apertura: { $time }
scheduled-help = Esta página se actualiza sola cuando abra la fila. No hace falta recargar.
join-title = La fila está abierta
join-paused-title = Puedes entrar en la fila
join-next-person = Entrar como otra persona
join-waiting =
    { $count ->
        [0] Nadie esperando por ahora
        [one] { $text } persona esperando
       *[other] { $text } personas esperando
    }
join-button = Entrar en la fila
join-help = Se atiende en el orden de la fila. Recargar la página no adelanta tu turno.
join-limit = Máximo { $count } por persona.

## The lobby

scheduled-lobby-countdown = La sala de espera abre en
scheduled-lobby-at = Apertura de la sala
scheduled-line-at = Apertura de la fila
scheduled-lobby-help = Esta página se actualiza sola cuando abra la sala. No hace falta recargar.
lobby-join-title = La sala de espera está abierta
lobby-join-button = Entrar en la sala
lobby-title = Estás en la sala de espera
lobby-countdown = La fila abre en
lobby-countdown-draw = Sorteo en
lobby-draw = Cuando abra la fila, sorteamos el orden de quienes estén en la sala. El primero y el último en llegar tienen las mismas posibilidades.
lobby-draw-proof = Ver el registro del sorteo
lobby-arrival = Cuando abra la fila, quienes estén en la sala serán atendidos por orden de llegada.
lobby-number = Este número no es tu posición: eso lo decide el sorteo.
lobby-kept = Puedes bloquear la pantalla. Si tu turno llega mientras no estás, lo recuperas, pero vuelve antes de que pasen { $minutes } min desde la apertura.
lobby-called = Puedes cerrar esta página. Te avisamos por correo cuando tu turno esté cerca, y entonces tienes { $minutes } min para volver.
lobby-leave = Salir de la sala de espera
lobby-leave-warning = Perderás tu lugar. Puedes volver a entrar en la sala hasta que abra la fila.
lobby-leave-confirm = Sí, salir de la sala
lobby-left-title = Saliste de la sala de espera
lobby-rejoin-help = Puedes volver a entrar hasta que abra la fila.

## What a join has to show

form-cpf = CPF
form-invite = Código de invitación
form-invite-optional = Código de invitación (si tienes uno)
papers-email = Te enviaremos un enlace por correo para confirmar.
papers-use = La tienda usa estos datos para aplicar el límite por persona.
sign-in-help = Esta venta es para quienes tienen cuenta en la tienda.
sign-in = Iniciar sesión en la tienda
challenge-working = Un momento…
challenge-asking = Marca la casilla de arriba para continuar.
challenge-failed = No pudimos verificar tu navegador. Revisa tu conexión e inténtalo de nuevo.
challenge-needs-script = La verificación contra bots necesita JavaScript. Actívalo y recarga la página.
form-error-cpf = Ese CPF no es válido. Revisa los 11 dígitos.
form-error-invite = Esta venta es por invitación. No encontramos la tuya, o ya está en uso.
form-error-account = Tu sesión venció. Inicia sesión de nuevo.
form-error-challenge = No pudimos verificar tu navegador. Inténtalo de nuevo.
notice-account = No pudimos confirmar tu cuenta. Inicia sesión de nuevo.
notice-other-account = Entraste con otra cuenta, así que el lugar de la cuenta anterior no aparece aquí.

## Verifying an email address

news-unverified = Tu lugar está guardado, pero tu turno no empieza hasta que abras el enlace.
news-unsent = Tu lugar está guardado. Revisa el correo para que pueda empezar tu turno.
link-sent = Enviamos un enlace a { $to }.
link-sending = Estamos enviando un enlace a { $to }.
link-failed = No pudimos enviar el enlace a { $to }.
address-link = ¿Correo equivocado, o no llega el mensaje?
address-title = Enviar el enlace de nuevo
address-help = Revisa tu correo y corrígelo si está mal. Conservas tu posición.
address-fixed = Tu lugar se sorteó o se invitó con este correo, así que no puede cambiar.
resend-button = Enviar mi enlace
notice-resent = Tu enlace va en camino.
notice-too-many-links = Ahora no podemos enviar el enlace de nuevo. Busca un mensaje anterior, también en el correo no deseado.
standby-unverified-title = Confirma tu correo
standby-unverified = La fila llegó hasta ti y conservas tu prioridad. Si no te llega el correo, revisa la carpeta de spam.
verify-title = Confirma tu correo
verify = Solo falta un toque para confirmar. Después podrás seguir tu lugar también en este dispositivo.
verify-replaces = Este dispositivo tiene un lugar con otra dirección (número { $number }). Si confirmas aquí, este dispositivo lo pierde. Para conservar los dos, abre este enlace en otro dispositivo.
verify-button = Confirmar y ver mi lugar
return-title = Vuelve a tu lugar
return = Tu correo ya está confirmado. Toca el botón para seguir tu lugar en este dispositivo.
return-button = Ver mi lugar
notice-verified = Tu correo está confirmado.
notice-link-gone = Ese enlace ya se usó, venció o es de un lugar que ya no está en la fila.

## Moving a place

move-link = Continuar en otro dispositivo
move-title = Continuar en otro dispositivo
move = Escanea el código con el otro dispositivo o abre el enlace en él.
move-qr = Código QR del enlace de abajo
move-help = El enlace dura 10 minutos y sirve una sola vez. Quien lo use se queda con tu lugar, que deja de estar en este dispositivo.
take-title = Continuar en este dispositivo
take = Conservas tu posición, y el lugar deja de estar en el otro dispositivo.
take-replaces = Este dispositivo ya tiene un lugar (número { $number }). Si continúas, lo perderás.
take-button = Traer mi lugar aquí
notice-moved = Tu lugar ya está en este dispositivo.
news-moved = Tu lugar pasó a otro dispositivo. Si entras aquí, empiezas de nuevo, con otro número.

## Staff

staff-title = Acceso del personal
staff-key = Clave del personal
staff-button = Entrar sin fila
notice-staff = Este navegador entra en la tienda sin fila durante 12 horas.
notice-staff-wrong = Esa no es la clave del personal.

## Waiting

title-position = N.º { $position } en la fila
waiting-title = Estás en la fila
waiting-position = Tu posición
waiting-eta = Espera estimada
waiting-kept = Si la pantalla se bloquea o pierdes la conexión, tu lugar se guarda { $minutes } min. Mientras tanto, otras personas pueden pasar antes.
eta-none = Aún sin estimación
eta-soon = Menos de 1 minuto
eta-minutes =
    { $minutes ->
        [one] Cerca de { $minutes } minuto
       *[other] Cerca de { $minutes } minutos
    }
eta-hours =
    { $minutes ->
        [0] Cerca de { $hours } h
       *[other] Cerca de { $hours } h { $minutes } min
    }
news-paused = La fila está en pausa por ahora. El orden se mantiene.
news-all-held = Todo lo que queda está reservado para otras personas. Lo que no compren vuelve a la fila.
news-sold-out = Ya se vendió todo. Puedes esperar en la fila por si hay una devolución, pero no hay garantía.
news-unlikely = Hay mucha más gente delante de ti que unidades. Es probable que se agote antes de tu turno.
news-too-few = Pediste { $quantity } y ahora solo hay { $count }. Baja la cantidad o espera por si vuelven más.
news-lapsed = Tu reserva venció. Tienes una oportunidad más.
news-refund = Un pago no se pudo usar en esta compra y se te devuelve.
leave = Salir de la fila
leave-warning = Perderás tu lugar. Si vuelves a entrar, irás al final de la fila.
leave-confirm = Sí, salir de la fila

## Wants

wants-title = ¿Qué te gustaría?
wants-help =
    { $count ->
        [one] Márcalo ahora. Si está disponible en tu turno, te lo apartamos.
       *[other] Marca las opciones por orden de preferencia. En tu turno, te apartamos la primera disponible.
    }
wants-full = Puedes marcar hasta 8 opciones. Desmarca una para añadir otra.
wants-preference = Preferencia { $order }
wants-quantity = Cantidad (hasta { $max })
wants-save = Guardar
wants-saved = Cantidad guardada
option-reserved = Para ti
option-held = Puede volver
option-only = Solo { $count } en stock
option-sold-out = Agotado

## Standby

standby-wants-title = Tu elección no está disponible ahora
standby-wants =
    { $count ->
        [one] La fila llegó hasta ti y conservas tu prioridad. Espera por si vuelve.
       *[other] La fila llegó hasta ti y conservas tu prioridad. Espera por si vuelve o marca otra opción.
    }
standby-lapsed-title = Tu reserva venció
standby-lapsed = Conservas tu prioridad y tienes una oportunidad más en cuanto haya algo disponible.
standby-next-title = Ya casi es tu turno
standby-next = La fila llegó hasta ti. Tu turno empieza en cuanto haya espacio.
sold-out-title = Agotado
sold-out = Ya se vendió todo. Guardamos tu lugar por si hay una devolución, pero no hay garantía.

## The turn

turn-title = Es tu turno
choose-legend =
    { $count ->
        [one] Elige una opción
       *[other] Elige hasta { $count } en total
    }
choose-reserved = Apartado para ti: { $names }
choose-none = No hay nada disponible en este momento. Lo que vuelva aparecerá aquí.
choose-button = Reservar y continuar
admitted-thanks = Gracias por esperar.
admitted-continue = Continuar al sitio

## Checkout

checkout-title = Reservado para ti
checkout-button = Finalizar la compra
checkout-help = Inicia el pago antes de que se acabe el tiempo, o la reserva pasará a la siguiente persona.
checkout-code = Da este código a la tienda
paying-title = Esperando el pago
paying-button = Volver al pago
paying-help = ¿Ya pagaste? No pagues de nuevo. La confirmación puede tardar un poco, incluso después de que se acabe el tiempo.
change = Cambiar mi elección
change-button = Cambiar y continuar
give-up = Renunciar a la reserva
give-up-warning = Tu reserva pasará a la siguiente persona y perderás tu lugar. No lo hagas si ya pagaste.
give-up-confirm = Sí, renunciar
price-free = Gratis
price-from = Desde { $price }
price-fee = + { $amount } de cargo
price-shipping = + { $amount } de envío
order-total = Total
order-fees = Cargo
order-shipping = Envío
order-code = Código del pedido
order-link = Ver el pedido { $code }
order-link-ended = ¿Ya pagaste? Mira el pedido { $code }
order-buyer = Tus datos
order-privacy = La tienda usa estos datos para tu pedido y para aplicar el límite por persona.
order-no-method = La tienda no puede recibir pagos ahora. Contacta con la tienda.
order-charge-failed = No se pudo iniciar ese pago, y no se cobró nada. Inténtalo de nuevo o paga de otra forma.
order-preparing = El proveedor de pagos tarda en responder. Esta página se actualiza sola, y la espera se suma a tu tiempo.
order-waiting = Esperando tu pago. Esta página se actualiza sola.
order-to-provider = Ir a la página de pago
order-change = Cambiar mis datos o la forma de pago
order-change-details = Cambiar mis datos
order-still-due = Para recibir tu pedido, paga el total.
order-claim = Ya pagué
order-claim-late = Si pagaste, avisa aquí a la tienda. Recibirás tu pedido si quedan unidades, o tu dinero de vuelta.
order-review-title = La tienda está comprobando tu pago
order-review = Tu pedido se guarda hasta el { $time }. No hace falta pagar de nuevo.
order-review-late = Tu reserva terminó y la tienda aún no confirmó tu pago. Cuando lo encuentre, recibirás tu pedido si quedan unidades, o tu dinero de vuelta.
order-not-yet = Aún no pagué
order-keep-link = Guarda el enlace de esta página para seguir tu pedido. Es solo tuyo, así que no lo compartas.
order-paid = Si hablas con la tienda, indica el código del pedido.
delivered-title = Pedido entregado
order-ended = No se confirmó ningún pago. Ya no pagues este pedido.
order-rejected-title = La tienda no encontró tu pago
order-rejected = Tu reserva terminó. Si pagaste, envía a la tienda tu comprobante y el código del pedido.
pay-pix = Pagar con Pix
pay-card = Pagar con tarjeta
pay-free = Confirmar mi pedido
pix-help = Copia el código y pégalo en la app de tu banco, en “Pix copia e cola”, o escanea el código QR.
pix-code = Pix copia e cola
pix-copy = Copiar el código
pix-copied = Código copiado
pix-qr = Código QR de Pix
pix-then-claim = Después de pagar, vuelve y toca “Ya pagué”. Así tu pedido se guarda mientras la tienda lo comprueba.
refund-reason =
    { $reason ->
        [already_paid] Este pedido se pagó dos veces.
        [too_late] Tu pago llegó cuando la reserva ya había terminado y no quedaban unidades.
        [wrong_amount] Llegó un pago con un importe distinto del total.
        [cancelled] La tienda canceló este pedido, o una parte.
       *[other] La tienda devuelve dinero de este pedido.
    }
refund-made =
    { $amount ->
        [none] Se reembolsó el pago.
       *[other] Se reembolsaron { $amount }.
    }
refund-automatic =
    { $amount ->
        [none] Estamos reembolsando el pago.
       *[other] Estamos reembolsando { $amount }.
    }
refund-by_shop =
    { $amount ->
        [none] La tienda te devolverá el pago.
       *[other] La tienda te devolverá { $amount }.
    }
form-full-name = Nombre completo
form-address = Dirección
form-postal-code = Código postal
form-street = Calle
form-number = Número
form-complement = Piso (opcional)
form-district = Barrio (opcional)
form-city = Ciudad
form-state = Provincia o estado
form-optional = (opcional)
form-choose = Elige…
form-error-required = Revisa este campo.
form-error-postal-code = Revisa el código postal. Un CEP tiene 8 dígitos.
notice-check-field = Hay que corregir uno de los campos. Está marcado abajo.
notice-details-used = Alguien con este correo, CPF o celular ya compró o reservó el máximo permitido por persona.
notice-too-many-charges = Este pedido se cambió demasiadas veces. Vuelve y usa el último pago que iniciaste.
notice-try-again = Hay mucho movimiento, y no se cobró nada. Inténtalo de nuevo.

## Endings

done-title = Compra confirmada
done = Todo listo. La tienda se encarga del resto.
done-limit = Ya compraste el máximo permitido por persona.
done-more =
    { $count ->
        [one] Aún puedes comprar una unidad más
       *[other] Aún puedes comprar { $count } unidades más
    }
cancelled-title = Compra cancelada
cancelled = Esta compra se canceló. Para dudas o reembolsos, contacta con la tienda.
left-title = Saliste de la fila
left-removed-title = Ya no estás en la fila
left-removed = La tienda canceló tu lugar. Si tienes dudas, contacta con la tienda.
left-duplicate-title = Ya tienes un lugar
left-duplicate = Tu correo ya tenía un lugar, y conservas ese. Para verlo, abre en este dispositivo el enlace de nuestro correo.
left-bought-title = Ya compraste
left-bought = Este correo ya compró el máximo permitido por persona.
left-released-title = Tu reserva terminó
left-released = Se liberó y pasó a la siguiente persona.
rejoin-help = Puedes volver a entrar, al final de la fila.
join-again = Volver a entrar
expired-silence-title = Tu lugar venció
expired-silence = Esta página estuvo cerrada o sin conexión demasiado tiempo.
expired-turn-title = Tu turno terminó
expired-turn = Se acabó el tiempo y la fila avanzó.
expired-hold-title = Tu reserva venció
expired-hold = El pago no se confirmó a tiempo. Si pagaste, consulta primero con la tienda.
closed-title = Esta venta terminó
closed = La fila está cerrada. Gracias por venir.
no-line-title = Aquí no hay fila
no-line = Esta venta se hace directamente en la tienda.
error-title = No pudimos abrir la página
error-wait-title = Un momento
error-retry = Reintentar

## Notices, which the server names

notice-out-of-stock = Esa elección ya no está disponible. Prueba con otra.
notice-not-your-turn = Ahora no es tu turno.
notice-not-open = La fila no está abierta ahora.
notice-no-room = Ahora no podemos recibir a más personas, así que aún no estás en la fila. Inténtalo más tarde.
notice-too-many-changes = Cambiaste tus opciones demasiadas veces. Las últimas siguen valiendo.
notice-limit-reached = Eso supera el límite por persona.
notice-already-bought = Ya compraste o reservaste el máximo permitido por persona.
notice-too-few = Quedan menos unidades de las que pediste. Baja la cantidad e inténtalo de nuevo.
notice-wants-none = Marca también una opción. La cantidad se guarda con ella.
notice-wait = Demasiados intentos. Espera unos minutos e inténtalo de nuevo.
notice-changed = Guardado. Conservas tu prioridad.
notice-link-replaced = Este enlace dejó de valer cuando se cambió el contacto. Usa el enlace enviado al nuevo contacto.
notice-payment-started = El pago ya empezó, así que la reserva no se puede cambiar.
notice-invalid-request = No funcionó. Revisa tu elección e inténtalo de nuevo.
notice-cookies = Necesitamos una cookie para guardar tu lugar. Permite las cookies en este sitio e inténtalo de nuevo.
notice-unavailable = Hay mucho tráfico ahora. Si estás en la fila, tu lugar está a salvo. Seguiremos intentándolo.
notice-not-found = No encontramos esta página. Revisa el enlace, que puede haber vencido.
notice-offer-gone = Esa oferta ya no está disponible.
notice-confirmed = Tu lugar está confirmado.
notice-here = Listo. Ya puedes volver a recibir ofertas.

## From the line to the waitlist

waitlist-join = Entrar en la lista de espera
waitlist-invite = Conservas tu prioridad y te avisamos si hay algo disponible para ti.
waitlist-tell-me = Avísame cuando sea mi turno
waitlist-soon = En un momento podrás entrar en la lista de espera desde esta página.
waitlist-after-link = Cuando abras el enlace, podrás entrar en la lista de espera.
join-waitlist-help = Primero recibes tu número; luego nos dices qué quieres y cómo avisarte.
news-sold-out-waitlist = Ya se vendió todo. Lo que vuelva se ofrece por orden de espera, pero no hay garantía.
waitlisted-title = Pasaste a la lista de espera
waitlisted = Tu lugar en la fila pasó a la lista de espera, con la misma prioridad.
waitlisted-button = Ver mi lugar
waitlisted-link = Para verlo, abre el enlace del mensaje que te enviamos.

## The waitlist's form

form-help = Cuando haya algo para ti, lo apartamos por tiempo limitado y te avisamos.
form-keeps-rank = Sales de la fila y conservas tu prioridad.
form-first = Tu primera opción
form-also = También me sirven otras opciones
form-also-limit = Marca hasta 7.
form-also-help = Te ofrecemos la primera disponible.
option-available = Disponible
form-min-quantity = Mínimo que aceptarías (opcional)
form-name = Nombre (opcional)
form-email = Correo electrónico
form-phone = Celular con código de área
form-one-contact = Basta con un contacto. Con los dos, es más difícil perderse una oferta.
form-consent = La tienda puede guardar estos datos y enviarme mensajes sobre esta lista de espera. Puedo salir cuando quiera.
form-button = Anotarme en la lista
form-confirms = Te enviaremos un enlace para confirmar.
form-back = Volver a la fila
form-turn-came = ¡Es tu turno! Elige ahora
buy-now-title = Disponible ahora
buy-now-help = Hay existencias, así que no hace falta esperar.
buy-now-at-shop = Hay existencias, así que ya puedes comprar en la tienda.
buy-now = Comprar ahora
buy-now-other = Esperar otra opción
buy-now-only = Ahora solo se puede comprar { $count }.
buy-now-more = ¿Necesitas más u otra opción? Entra en la lista de espera
form-error-first = Elige tu primera opción.
form-error-quantity = Revisa la cantidad. Debe respetar el límite, y el mínimo no puede superarla.
form-error-email = Revisa tu correo. Debe ser como nombre@ejemplo.com.
form-error-phone = Escribe un celular con su código de área. Si es de otro país, empieza con + y el código del país.
form-error-contact = Indica al menos un contacto.
form-error-name = Revisa tu nombre.
form-error-consent = Para entrar, marca la casilla que autoriza los mensajes.
form-error-too-many =
    { $field ->
        [also] Son demasiadas opciones. Marca hasta 8 en total.
       *[other] Demasiados intentos. Espera unos minutos e inténtalo de nuevo.
    }
form-error-already-joined = Ya estás en la lista. Busca el enlace en nuestros mensajes.
form-error-already-bought = Ya compraste o reservaste, así que eso supera el límite por persona.
form-error-contact-fixed = Te invitaron con este correo, así que no puede cambiar.
form-error-in-stock = Lo que elegiste está disponible. No hace falta esperar.
form-error-no-room = Ahora no podemos recibir a más personas, así que aún no estás en la lista. Inténtalo más tarde.
form-error-too-many-changes = { notice-too-many-changes }
form-error-limit-reached = Eso supera el límite por persona, contando lo que ya tienes.
form-error-not-open = La lista de espera no está abierta ahora.
form-error-not-your-turn = Ahora no puedes pasar a la lista de espera. Vuelve a la fila para ver tu situación.
form-error-invalid = No funcionó. Revisa los datos e inténtalo de nuevo.

## On the waitlist

entry-unconfirmed-title = Revisa tus mensajes
entry-unconfirmed = Para recibir ofertas, abre el enlace y confirma. Mientras tanto, conservas tu prioridad.
entry-unsent = Sin el enlace no recibirás ofertas. Mientras tanto, conservas tu prioridad.
entry-unsent-title = Revisa tu contacto
entry-unconfirmed-spam = ¿No llega en unos minutos? Mira en el correo no deseado.
entry-confirm-title = Confirma tu lugar
entry-confirm = Un toque más y estarás en la lista de espera.
entry-confirm-button = Confirmar mi lugar
entry-confirm-not-you = Si no lo pediste tú, solo cierra esta página.
title-entry-position = N.º { $position } en la lista de espera
entry-title = Estás en la lista de espera
entry-position = Tu posición para tu primera opción
entry-wants = Lo que estás esperando
entry-also = También sirve: { $names }
units-between = { $min } a { $max } unidades
entry-media = Si llega tu turno, te avisamos por { $media }.
medium-email = correo
medium-sms = SMS
medium-whatsapp = WhatsApp
medium-push = notificación
list-and = {" "}y{" "}
entry-no-media = Las ofertas aparecen en esta página. Déjala abierta, o guarda el enlace y vuelve a menudo.
entry-flagged = Nuestro mensaje no te llegó. Conservas tu prioridad, pero no recibirás ofertas hasta que pulses el botón.
entry-here = Sigo aquí
entry-paused = Las ofertas están en pausa por ahora. El orden se mantiene.
entry-at-limit = Ya alcanzaste el límite por persona, así que por ahora no recibirás ofertas.
entry-missed = Tu última oferta no se usó, así que pasaste al final de la lista.
entry-last-chance = Si vuelve a pasar, saldrás de la lista.
entry-still-free = Lo que te ofrecimos sigue disponible.
entry-offer-again = Quiero la oferta de nuevo
entry-frozen = La tienda suspendió esta lista de espera, así que no hay ofertas.
entry-off-sale = Lo que esperas ya no está a la venta. Puedes elegir otra opción y conservar tu prioridad.
entry-bounced = No podemos enviar mensajes a uno de tus contactos. Revísalo abajo o indica otro.
entry-link-failed = No pudimos enviarte el enlace de esta página, así que guárdalo.
entry-contact = Tu contacto
entry-resend = Recibir de nuevo el enlace de esta página
entry-change-link = Cambiar mi elección o mi contacto
entry-change-title = Cambia tus datos
entry-change-help = Conservas tu prioridad. Un contacto nuevo recibe un enlace nuevo, y el anterior deja de valer.
entry-change-back = Volver a mi lugar
entry-leave = Salir de la lista de espera
entry-leave-warning = Perderás tu lugar. Si vuelves a entrar, irás al final de la lista.
entry-leave-confirm = Sí, salir de la lista
push-button = Avisarme en este dispositivo
push-on = Listo. Este dispositivo recibirá una notificación.
push-denied = Las notificaciones están bloqueadas para este sitio. Permítelas en los ajustes del navegador y recarga la página.
push-failed = Las notificaciones no se activaron. Puedes intentarlo de nuevo.

## An offer

countdown-accept = Para aceptar
offer = Apartamos esto para ti.
offer-quantity = Cantidad ({ $min } a { $max })
offer-accept = Aceptar y continuar
offer-help = Pagas en el siguiente paso. Si se acaba el tiempo, pasa a la siguiente persona.
offer-last-chance = Pagas en el siguiente paso. Esta es tu última oferta: si la rechazas o se acaba el tiempo, saldrás de la lista.
offer-wait =
    { $seconds ->
        [one] Mucha gente está aceptando a la vez. Tu oferta sigue guardada: acepta de nuevo en un segundo.
       *[other] Mucha gente está aceptando a la vez. Tu oferta sigue guardada: acepta de nuevo en { $seconds } segundos.
    }
offer-retrying = Mucha gente está aceptando a la vez. Tu oferta sigue guardada. Quédate en esta página y lo intentaremos de nuevo por ti.
offer-decline = ¿Esta vez no?
offer-no-stay = Es tu última oferta, así que no puedes pasar al final de la lista.
offer-needs-proof = Alguien ya compró con tu contacto. Para mostrar que es tuyo, pide tu enlace y acepta desde él.
offer-decline-stay = Rechazar e ir al final de la lista
offer-decline-leave = Rechazar y salir de la lista

## Off the waitlist

entry-left-title = Saliste de la lista de espera
entry-left = Ya no recibirás ofertas.
entry-removed-title = Ya no estás en la lista de espera
entry-removed = La tienda te quitó de la lista. Si tienes dudas, contacta con la tienda.
entry-expired-title = Tu lugar en la lista venció
entry-expired-misses = Tu última oferta no se usó.
entry-expired-unconfirmed = No se confirmó a tiempo.
entry-again = Puedes volver a entrar, al final de la lista.
entry-to-sale = Ver la venta
entry-closed-title = La lista de espera se cerró
entry-closed = La venta terminó y no habrá más ofertas. Gracias por esperar.

## Messages. A blank line separates paragraphs, and the server adds the link.
## Keep each "-short" text to the GSM 7-bit alphabet: one á, ã, ç, í, ó or ’ cuts an SMS from 160 characters to 70.

message-footer = Recibes este mensaje porque este contacto se anotó en una lista de espera de { $shop }.
message-unsubscribe = Salir de la lista de espera

message-joined-subject = Estás en la lista de espera de { $sale }
message-joined =
    { $position ->
        [0] Estás en la lista de espera de { $sale } ({ $item }).
       *[other] Estás en el puesto { $position } de la lista de espera de { $sale } ({ $item }).
    }

    Si llega tu turno, te lo apartamos por tiempo limitado y te avisamos. No hay garantía.

    Usa el enlace para ver tu posición o salir de la lista. Es solo tuyo, así que no lo compartas.
message-joined-button = Ver mi lugar
message-joined-short = { $shop }: ya tienes lugar en la lista de espera de { $sale }.

message-confirm-subject = Confirma tu lugar en la lista de espera de { $sale }
message-confirm =
    Para recibir ofertas de { $sale } ({ $item }), abre el enlace y confirma. Mientras tanto, conservas tu prioridad.

    Si no lo pediste tú, ignora este mensaje.
message-confirm-button = Confirmar mi lugar
message-confirm-short = { $shop }: confirma tu lugar en la lista de espera de { $sale }.

message-confirm-draw-subject = Confirma tu inscripción en el sorteo de { $sale }
message-confirm-draw = Para participar en el sorteo de { $sale } ({ $item }), abre el enlace y confirma. El sorteo será el { $draw }.

    Si no lo pediste tú, ignora este mensaje.
message-confirm-draw-button = Confirmar mi inscripción
message-confirm-draw-short = { $shop }: confirma para participar en el sorteo de { $sale }.
message-entered-subject = Estás en el sorteo de { $sale }
message-entered = Estás en el sorteo de { $sale } ({ $item }), que será el { $draw }.

    Si sales, lo apartamos por un tiempo limitado y te avisamos. No necesitas dejar ninguna página abierta.

    El enlace es solo tuyo, así que no lo compartas.
message-entered-button = Ver mi inscripción
message-entered-short = { $shop }: ya participas en el sorteo de { $sale }, el { $draw }.
message-drawn-subject = Resultado del sorteo de { $sale }
message-drawn = El sorteo de { $sale } se hizo, y otras personas quedaron antes que tú. Estás en el puesto { $position } de la lista de espera ({ $item }).

    Las unidades que no se paguen pasan a los siguientes de la lista. Si te llega una, te avisamos.
message-drawn-button = Ver mi lugar
message-drawn-short = { $shop }: no saliste en el sorteo de { $sale }, y tienes el puesto { $position } en la lista de espera.
message-near-subject = Tu turno está cerca: { $sale }
message-near = La fila de { $sale } abrió, y tu turno está cerca.

    Abre el enlace ahora y deja la página abierta. La fila avanza mientras no estás, y las unidades pueden agotarse.
message-near-button = Ir a la fila
message-near-short = { $shop }: falta poco para tu turno en { $sale }.
message-verify-subject = Confirma tu correo para { $sale }
message-verify =
    Para conservar tu lugar en la fila de { $sale }, abre el enlace y confirma. Si esta dirección ya tiene un lugar, el enlace te lleva a él.

    Si no acabas de entrar en esta fila, ignora este mensaje: confirmar le daría tu lugar a quien lo hizo.
message-verify-button = Confirmar mi correo
message-verify-short = { $shop }: confirma tu correo para { $sale }.

message-link-subject = Tu enlace a la lista de espera de { $sale }
message-link =
    Este es el enlace a tu lugar en la lista de espera de { $sale }. Tu prioridad no cambió.

    Si no lo pediste tú, ignora este mensaje.
message-link-button = Ver mi lugar
message-link-short = { $shop }: este es el enlace a tu lugar en la lista de espera de { $sale }.

message-offer-subject =
    { $drawn ->
        [yes] Tu inscripción salió en el sorteo: { $sale }
       *[no] Es tu turno: { $sale }
    }
message-offer =
    { $quantity ->
        [one] Apartamos { $sale } ({ $item }) para ti.
       *[other] Apartamos { $quantity } unidades de { $sale } ({ $item }) para ti.
    }

    Acepta antes del { $deadline }. Después, la oferta pasa a la siguiente persona.{ $last ->
        [yes] {" "}Es tu última oferta: si no la aceptas, sales de la lista.
       *[no] {""}
    }

    Si ya no la quieres, recházala en el mismo enlace para que otra persona la reciba antes.
message-offer-button = Ver mi oferta
message-offer-short =
    { $shop }: es tu turno, acepta { $sale } ({ $item }) antes del { $deadline }.{ $last ->
        [yes] {" "}Oferta final.
       *[no] {""}
    }

message-reminder-subject = Tu oferta vence pronto: { $sale }
message-reminder =
    Tu oferta de { $sale } ({ $item }) sigue esperándote.

    Acepta antes del { $deadline }. Después, pasa a la siguiente persona.{ $last ->
        [yes] {" "}Es tu última oferta: si no la aceptas, sales de la lista.
       *[no] {""}
    }
message-reminder-button = Ver mi oferta
message-reminder-short = { $shop }: tu oferta de { $sale } vence el { $deadline }.

message-missed-subject = Tu oferta venció: { $sale }
message-missed =
    { $accepted ->
        [yes] Tu reserva de { $sale } terminó sin pago.
       *[no] Se acabó el plazo de tu oferta de { $sale }.
    }

    { $stays ->
        [yes] Sigues en la lista de espera, ahora al final. Si ya no quieres esperar, puedes salir desde el enlace.
       *[no] Era tu última oferta, así que ya no estás en la lista de espera.
    }
message-missed-button =
    { $stays ->
        [yes] Ver mi lugar
       *[no] Ver los detalles
    }
message-missed-short =
    { $stays ->
        [yes] { $shop }: tu oferta de { $sale } ha vencido y pasas al final de la lista.
       *[no] { $shop }: tu oferta de { $sale } ha vencido y quedas fuera de la lista.
    }

message-closed-subject = La lista de espera de { $sale } se cerró
message-closed =
    La venta de { $sale } terminó y no habrá más ofertas.

    Gracias por esperar.
message-closed-button = Ver los detalles
message-closed-short = { $shop }: la lista de espera de { $sale } se ha cerrado, sin nuevas ofertas.
message-order-subject = Pedido { $code } confirmado: { $sale }
message-order =
    Tu pedido de { $sale } está confirmado: { $items }, por un total de { $total }.{ $tickets ->
        [yes] {" "}Tus entradas están en la página del pedido.
       *[no] {""}
    }

    Su código es { $code }. Indícalo si hablas con la tienda.
message-order-button = Ver mi pedido
message-claimed-subject = Estamos comprobando el pago del pedido { $code }
message-claimed =
    Nos avisaste que pagaste { $total } por { $sale } ({ $items }). El código del pedido es { $code }.

    Lo comprobaremos en el banco y te escribiremos de nuevo. No hace falta pagar otra vez.
message-claimed-button = Ver mi pedido
message-unpaid-subject = El pedido { $code } no se confirmó: { $sale }
message-unpaid =
    { $rejected ->
        [yes] No encontramos tu pago de { $total } por { $sale }, así que tu reserva terminó. Si pagaste, envíanos tu comprobante y el código { $code }.
       *[no] Tu reserva de { $sale } terminó antes de que pudiéramos confirmar tu pago de { $total }. Cuando lo encontremos, recibirás tu pedido si quedan unidades, o tu dinero de vuelta. El código del pedido es { $code }.
    }
message-unpaid-button = Ver mi pedido
message-refund-subject = Reembolso del pedido { $code }: { $sale }
message-refund =
    { refund-reason }

    { $refund ->
        [none] Se te devuelve el pago.
       *[other] Se te devuelven { $refund }.
    }

    El enlace muestra el estado del reembolso. El código del pedido es { $code }.
message-refund-button = Ver mi pedido

message-trial-subject = Mensaje de prueba de { $shop }
message-trial =
    Esta es una prueba de los mensajes de la lista de espera de { $shop }.

    Si puedes leerla, este canal funciona. No tienes que hacer nada.
message-trial-button = Abrir el enlace de prueba
message-trial-short = { $shop }: esta es una prueba de los mensajes de la lista de espera.

## Lots and tickets

lot-until = hasta { $time }
lot-until-or-gone = hasta { $time }, o hasta agotarse
lot-until-gone = hasta agotarse
lot-next = Después: { $name }, por { $price }
lot-next-from = Después: { $name }, desde { $price }
notice-price-changed = El total es mayor que el que mostró esta página. Revísalo antes de seguir.
new-price-lots = Cuando un lote se acaba, vale el precio del siguiente, incluso a mitad de un pedido.
new-price-button = Seguir por { $total }
new-price-other = O cambia tu elección abajo.
form-mix = ¿Cuántos de cada uno? Hasta { $count } en total
form-mix-help = Recibes una oferta cuando todos estén libres a la vez.
form-error-mix = Indica cuántos quieres de al menos una opción, y de 8 como máximo.
tickets-title = { $count ->
    [one] Tu entrada
    *[other] Tus entradas
}
tickets-help = Muestra el código QR en la puerta. Cada uno vale para una persona, así que envía su imagen solo a quien lo vaya a usar.
ticket-qr = Código QR de la entrada
ticket-of = { $number } de { $count }
ticket-used = ingreso registrado

## Raffles

raffle-join = Participa en el sorteo
raffle-at = El sorteo será el { $time }.
raffle-help = Inscribirse antes no da más posibilidades. Solo pagas si ganas.
raffle-consent = La tienda puede guardar estos datos y enviarme mensajes sobre este sorteo. Puedo salir cuando quiera.
raffle-button = Participar en el sorteo
raffle-over = El sorteo ya se hizo. Si te anotas ahora, quedas detrás de quienes participaron.
raffle-unconfirmed = Solo participas en el sorteo si abres el enlace y confirmas antes del { $time }.
raffle-confirm-title = Confirma tu inscripción
raffle-confirm = Confirma antes del { $time } para participar en el sorteo.
raffle-confirm-button = Confirmar mi inscripción
raffle-confirmed = Tu inscripción está confirmada.
raffle-entered = Estás en el sorteo
raffle-entered-help = El resultado también aparecerá aquí.
raffle-number = Número de tu inscripción
raffle-media = Si tu inscripción sale en el sorteo, te avisamos por { $media }.
raffle-change-help = Tu posibilidad en el sorteo no cambia. Un contacto nuevo recibe un enlace nuevo, y el anterior deja de valer.
raffle-changed = Tu inscripción se cambió.
raffle-leave = Salir del sorteo
raffle-leave-warning = Tu inscripción se cancela. Puedes inscribirte de nuevo hasta el sorteo.
raffle-leave-confirm = Sí, salir del sorteo
raffle-left-title = No estás en el sorteo
raffle-again = Puedes inscribirte de nuevo hasta el sorteo.
raffle-not-yet = El sorteo se hizo, y otras personas quedaron antes que tú. Las unidades que no paguen pasan a los siguientes de la lista.
raffle-too-late = Esta inscripción no estaba en el sorteo, que ya se hizo. Queda detrás de quienes participaron.
offer-drawn = Tu inscripción salió en el sorteo, y apartamos esto para ti.
entry-duplicate-title = Ya tienes una inscripción
entry-duplicate = Cada persona tiene una inscripción, y la otra sigue valiendo. Para verla o cambiarla, usa su enlace, que está en nuestros mensajes.

## The public audit

fairness-link = Comprobar que es justo
receipt-link = Guardar un comprobante de mi número
fairness-title = ¿Fue justo?
fairness-title-before = Cómo comprobar que es justo
fairness-clean = La auditoría revisó { $events } registros. No se vendió de más, y nadie fue saltado sin un motivo registrado.
fairness-findings = Problemas que encontró la auditoría: { $count }. Pregunta a la tienda por ellos.
fairness-interventions = Veces que intervino la tienda, por ejemplo al cambiar ajustes o marcar pedidos: { $count }. Todas están registradas.
fairness-later = El resultado de la auditoría aparecerá aquí cuando la venta se agote o termine.
fairness-after-draw = El resultado de la auditoría aparecerá aquí después del sorteo.
fairness-running = La auditoría está en curso. Esta página se actualiza sola.
fairness-number-place = Tu número en la fila
fairness-number-entry = Número de tu inscripción
fairness-check = Comprobar
fairness-position = En el sorteo, este número salió en el puesto { $position } de { $count }.
fairness-not-drawn = Este número no estaba en el sorteo: llegó después, había salido, estaba repetido o no se confirmó.
fairness-served-place = Este número tuvo su turno.
fairness-unserved-place = Este número no ha tenido turno.
fairness-served-entry = Esta inscripción recibió una oferta.
fairness-unserved-entry = Esta inscripción no ha recibido oferta.
fairness-archived = Ese número está en una parte más antigua del registro, que se archivó. Pídesela a la tienda.
fairness-no-number = Nadie tenía este número cuando se hizo la auditoría.
fairness-draw = El sorteo
fairness-draw-to-come = Ya hay una semilla secreta, que decidirá el orden. Guarda su huella: después del sorteo debe ser la misma.
fairness-draw-made = Esta semilla decidió el orden. Su huella era pública antes del sorteo, así que no se podía cambiar.
fairness-no-draw = La venta terminó sin que se hiciera el sorteo anunciado.
fairness-hash = Huella (SHA-256)
fairness-seed = Semilla
fairness-formula = Entre los participantes, quedó primero el número con el menor SHA-256 de “semilla:{ $last }:número”.
fairness-record = El registro
fairness-record-help = Esta página la hace el servidor de la propia tienda. Para tener una prueba que no dependa de él, guarda tu comprobante mientras esperas. Con él, cualquiera puede comprobar que el registro que exporta la tienda no fue reescrito.
fairness-head = Último hash del registro
fairness-key = Clave que firma los comprobantes
fairness-back = Volver a la venta

## Tables and rentals. $seats is "yes" for tables. No text here speaks of buying.

party-form-title =
    { $seats ->
        [yes] Anótate para una mesa
       *[no] Anótate en la lista de espera
    }
party-form-wait =
    { $seats ->
        [yes] Espera para 2 personas
       *[no] Espera ahora
    }
party-item = ¿Qué quieres usar?
party-size =
    { $seats ->
        [yes] ¿Cuántas personas?
       *[no] ¿Qué cantidad necesitas?
    }
party-larger = ¿Más de { $count }? Habla con nuestro personal.
party-name = Tu nombre
party-form-button = Anotarme en la lista
party-privacy = Usamos tu celular solo para avisarte en esta visita, y borramos el número al día siguiente.
party-paused = La lista está en pausa por ahora. Nadie pierde su lugar.
party-closed-title = La lista de espera está cerrada ahora
party-opens-at = Abre el { $time }.
party-hours = Horarios
party-day =
    { $day ->
        [mon] Lunes
        [tue] Martes
        [wed] Miércoles
        [thu] Jueves
        [fri] Viernes
        [sat] Sábado
       *[sun] Domingo
    }
party-over = Esta lista de espera se cerró. Gracias por venir.
party-over-title = Estamos cerrados
party-group = Tu grupo
party-people =
    { $count ->
        [one] { $count } persona
       *[other] { $count } personas
    }
party-for-you = Para ti
party-table = Tu mesa
party-next = Ya casi es tu turno. Quédate cerca.
party-media =
    { $seats ->
        [yes] Cuando tu mesa esté lista, te avisamos aquí y por { $media }.
       *[no] Cuando llegue tu turno, te avisamos aquí y por { $media }.
    }
party-no-media = Deja esta página abierta y quédate cerca. Te llamaremos aquí y por tu nombre.
party-order = Un grupo de otro tamaño puede pasar antes.
party-bounced = Nuestros mensajes no llegan a tu celular. Deja esta página abierta y quédate cerca.
party-resize =
    { $seats ->
        [yes] Cambiar el número de personas
       *[no] Cambiar la cantidad
    }
party-resize-help = Conservas tu lugar, pero la espera puede cambiar.
party-late = ¿Vas a llegar tarde?
party-late-called =
    { $seats ->
        [yes] Esta mesa pasa al siguiente grupo.
       *[no] Este turno pasa a la siguiente persona.
    }
party-late-help = Conservas tu lugar, y otros pueden pasar antes durante { $minutes } min.
party-late-button = Sí, llegaré tarde
party-late-until = Conservas tu lugar, y no te llamaremos antes de esta hora: { $time }. Si llegas antes, avísanos aquí.
party-here =
    { $seats ->
        [yes] Ya llegamos
       *[no] Ya llegué
    }
party-called-title =
    { $seats ->
        [yes] Tu mesa está lista
       *[no] Es tu turno
    }
party-countdown = Ven antes de
party-called =
    { $seats ->
        [yes] Ven a la recepción y di tu nombre.
       *[no] Ven al mostrador y di tu nombre.
    }
party-passes-on =
    { $seats ->
        [yes] Si se acaba el tiempo, la mesa pasa al siguiente grupo.
       *[no] Si se acaba el tiempo, el turno pasa a la siguiente persona.
    }
party-seated-title = ¡Que lo disfrutes!
party-seated =
    { $seats ->
        [yes] La mesa es tuya. Gracias por esperar.
       *[no] Todo listo. Avisa a nuestro personal cuando termines.
    }
party-ended-title =
    { $ending ->
        [done] Gracias por venir
        [no_show] No te encontramos
        [left] Ya no estás en la lista
       *[closed] La lista de espera se cerró
    }
party-ended =
    { $ending ->
        [done] Vuelve pronto.
        [no_show] Te llamamos y luego pasamos el turno. Si estás aquí, habla con nuestro personal: puede devolverte tu lugar.
        [left] Ya no te llamaremos. Hasta la próxima.
       *[closed] Sentimos que no haya llegado tu turno. Hasta la próxima.
    }
party-again = Anotarme de nuevo
site-back = Ir a nuestro sitio web
form-error-size = No podemos aceptar ese número aquí. Elige otro o habla con nuestro personal.
form-error-item = Elige una de las opciones.
notice-party-size = No podemos aceptar ese número aquí. Elige otro o habla con nuestro personal.

## For a party, "party-ID" is shown in place of the notice or the error ID. notice-text.html lists them.

party-form-error-limit-reached = Ahora no podemos anotarte por aquí. Habla con nuestro personal.
party-form-error-already-joined = Este celular ya está en la lista. Abre el enlace de nuestro mensaje o habla con nuestro personal.
party-notice-changed = Guardado. Conservas tu lugar.
party-notice-here = Qué bien. Ya podemos llamarte de nuevo.
party-notice-limit-reached = Ya no puedes hacer eso por aquí. Habla con nuestro personal.
party-notice-not-your-turn = Eso no se puede cambiar ahora. Habla con nuestro personal.
party-notice-not-open = La lista de espera no está abierta ahora.

## The poster for the door

poster-title =
    { $seats ->
        [yes] ¿Esperas una mesa?
       *[no] ¿Esperas tu turno?
    }
poster-scan = Apunta la cámara de tu celular para anotarte.
poster-help =
    { $seats ->
        [yes] Espera donde quieras. Te avisamos cuando tu mesa esté lista.
       *[no] Espera donde quieras. Te avisamos cuando llegue tu turno.
    }
poster-no-phone = ¿Sin celular? Deja tu nombre con nuestro personal.
poster-print = Imprimir

## Messages to a party. Keep each "-short" text to the GSM 7-bit alphabet.

message-party-footer = Recibes este mensaje porque este contacto se anotó en la lista de espera de { $shop }.

message-party-joined-subject = Estás en la lista de espera de { $sale }
message-party-joined =
    { $seats ->
        [yes] Estás en la lista de espera de { $sale }. Te avisamos cuando tu mesa esté lista.
       *[no] Estás en la lista de espera de { $sale } ({ $item }). Te avisamos cuando llegue tu turno.
    }

    Usa el enlace para ver la espera, avisar de un retraso o salir de la lista.
message-party-joined-button = Ver mi lugar
message-party-joined-short = { $shop }: te anotamos en la lista de espera. Mira tu lugar:

message-party-link-subject = Tu lugar en { $sale }
message-party-link =
    Este es el enlace a tu lugar en la lista de espera de { $sale }.

    Si no lo pediste tú, ignora este mensaje.
message-party-link-button = Ver mi lugar
message-party-link-short = { $shop }: este es el enlace a tu lugar en la lista.

message-party-ready-subject =
    { $seats ->
        [yes] Tu mesa está lista: { $sale }
       *[no] Es tu turno: { $sale }
    }
message-party-ready =
    { $seats ->
        [yes] Tu mesa en { $sale } está lista. Ven a la recepción antes de { $minutes } min, o pasará al siguiente grupo.
       *[no] Es tu turno en { $sale } ({ $item }). Ven al mostrador antes de { $minutes } min, o pasará a la siguiente persona.
    }

    Si llegas tarde o no puedes venir, avísanos con el enlace.
message-party-ready-button = Ver mi lugar
message-party-ready-short =
    { $seats ->
        [yes] { $shop }: ¡tu mesa te espera! Tienes { $minutes } min para llegar.
       *[no] { $shop }: ¡es tu turno ({ $item })! Tienes { $minutes } min para llegar.
    }

message-party-reminder-subject =
    { $seats ->
        [yes] Tu mesa te espera: { $sale }
       *[no] Te estamos esperando: { $sale }
    }
message-party-reminder =
    { $seats ->
        [yes] Tu mesa en { $sale } sigue esperándote. Ven antes de { $minutes } min, o pasará al siguiente grupo.
       *[no] Sigue siendo tu turno en { $sale } ({ $item }). Ven antes de { $minutes } min, o pasará a la siguiente persona.
    }
message-party-reminder-button = Ver mi lugar
message-party-reminder-short =
    { $seats ->
        [yes] { $shop }: tu mesa sigue libre. Tienes { $minutes } min para llegar.
       *[no] { $shop }: sigue siendo tu turno. Tienes { $minutes } min para llegar.
    }

message-party-missed-subject = No te encontramos: { $sale }
message-party-missed =
    { $seats ->
        [yes] Te llamamos en { $sale }, y tu mesa pasó al siguiente grupo.
       *[no] Te llamamos en { $sale }, y tu turno pasó a la siguiente persona.
    }

    Si estás aquí, habla con nuestro personal: puede devolverte tu lugar.
message-party-missed-button = Ver los detalles
message-party-missed-short = { $shop }: perdiste tu turno. ¿Sigues cerca? Habla con el personal.

message-party-closed-subject = La lista de espera de { $sale } se cerró
message-party-closed =
    La lista de espera de { $sale } se cerró, así que no te llamaremos.

    Lo sentimos, y gracias por esperar.
message-party-closed-button = Ver los detalles
message-party-closed-short = { $shop }: cerramos la lista de espera. Lo sentimos.
