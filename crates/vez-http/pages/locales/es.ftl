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
join-waiting =
    { $count ->
        [0] Nadie esperando por ahora
        [one] { $text } persona esperando
       *[other] { $text } personas esperando
    }
join-button = Entrar en la fila
join-help = Se atiende en el orden de la fila. Recargar la página no adelanta tu turno.
join-limit = Máximo { $count } por persona.

## Waiting

title-position = N.º { $position } en la fila
waiting-title = Estás en la fila
waiting-position = Tu posición
waiting-eta = Espera estimada
waiting-kept = Tu lugar se guarda si la pantalla se bloquea o pierdes la conexión un rato. Vuelve a menudo para no perder tu turno.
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
news-lapsed = Tu reserva venció. Tienes una oportunidad más.
news-refund = Un pago llegó demasiado tarde. Ya se avisó a la tienda para que lo reembolse.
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
option-sold-out = Agotado

## Standby

standby-wants-title = Tu elección no está disponible ahora
standby-wants = La fila llegó hasta ti y conservas tu prioridad. Espera por si vuelve o marca otra opción.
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

## Endings

done-title = Compra confirmada
done = Todo listo. La tienda se encarga del resto.
cancelled-title = Compra cancelada
cancelled = Esta compra se canceló. Para dudas o reembolsos, contacta con la tienda.
left-title = Saliste de la fila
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
notice-limit-reached = Eso supera el límite por persona.
notice-payment-started = El pago ya empezó, así que la reserva no se puede cambiar.
notice-invalid-request = No funcionó. Revisa tu elección e inténtalo de nuevo.
notice-cookies = Necesitamos una cookie para guardar tu lugar. Permite las cookies en este sitio e inténtalo de nuevo.
notice-unavailable = Hay mucho tráfico ahora. Si estás en la fila, tu lugar está a salvo. Seguiremos intentándolo.
notice-not-found = No encontramos esta venta. Revisa el enlace o vuelve al sitio de la tienda.
