## One person’s story

joined = Entró con el número { $number }. Por delante en ese momento: { $ahead }.
drawn = El sorteo dio la posición { $position } de { $count }.
delayed = La entrada fue demasiado rápida para una persona, o saltó el formulario; por eso, el turno solo podía llegar { $seconds } s después.
verified = Confirmó su dirección.
moved = Llevó el lugar a otro dispositivo.
wanted = Pidió { $quantity } de, en orden de preferencia: { $items }.
wanted-nothing = Desmarcó lo que había pedido.
went-away = La página pasó { $seconds } s sin dar señal, y la persona pasó a contar como ausente.
came-back = La página volvió a dar señal.
passed = { $reason ->
    [away] La fila llegó a la persona mientras estaba ausente. La fila siguió, y ella conservó su prioridad.
    [delayed] La fila llegó a la persona durante la espera impuesta. La fila siguió, y ella conservó su prioridad.
    [unverified] La fila llegó a la persona antes de que confirmara su correo. La fila siguió, y ella conservó su prioridad.
   *[no_want_free] La fila llegó a la persona cuando nada de lo que pidió estaba libre. La fila siguió, y ella conservó su prioridad.
}
turn = Llegó su turno, hasta las { $until }.
turn-reserved = Llegó su turno, hasta las { $until }, con { $items } apartado.
turn-unseen = No llegó a ver su turno, así que conservó su prioridad para otro.
away-in-checkout = No estaba en la página de la fila cuando venció la reserva, así que su próximo turno lo esperó.
contacts-changed = Cambió su correo o su teléfono.
yielded = Conservó su prioridad para un turno más, después de la siguiente persona.
sent-back = Pasó al final.
place-ended = { $ending ->
    [silent] El lugar caducó tras mucho tiempo sin señal.
    [turn_over] El turno se agotó, y el lugar terminó.
    [hold_lapsed] El lugar terminó junto con la reserva.
    [closed] La fila se cerró.
    [revoked] La tienda terminó el lugar.
    [at_limit] El lugar terminó, porque su correo ya había comprado todo lo permitido.
    [duplicate] El lugar terminó, porque su correo ya tenía otro.
   *[left] Salió de la fila.
}
entered = Entró en la lista de espera como inscripción { $number }, para { $items }. Por delante en su primera opción: { $ahead }.
entry-delayed = El formulario se envió demasiado rápido para una persona; por eso, ninguna oferta llegaría antes de las { $until }.
at-limit = No recibió oferta por estar en el límite por persona, y conservó su prioridad.
in-the-running = Volvió a poder recibir ofertas.
skipped = Unidades que no alcanzaban para su grupo fueron para alguien de atrás.
saved = Se estaban juntando unidades para la persona: { $items } hasta entonces.
saving-ended = No llegaron suficientes unidades a tiempo, y las juntadas se liberaron.
offered = Recibió la oferta de { $items }.
offer-started = El plazo de la oferta empezó, para terminar a las { $until }.
offer-ended = { $ending ->
    [withdrawn] Las unidades volvieron a la lista, y la persona conservó su prioridad.
    [declined] Rechazó la oferta.
    [undelivered] No se pudo entregar la oferta, y se retiró. La persona conservó su prioridad.
   *[missed] La oferta venció sin respuesta.
}
no-shows = Pasó detrás de todos, por faltar demasiadas veces.
entry-ended = { $ending ->
    [served] Liberó las unidades.
    [no_show] No se presentó cuando la llamaron.
    [removed] La tienda quitó la inscripción de la lista de espera.
    [duplicate] La inscripción terminó, porque la persona ya tenía una en el sorteo.
    [misses] La inscripción terminó, tras demasiadas oportunidades perdidas.
    [unconfirmed] La inscripción terminó sin haberse confirmado.
    [closed] La lista de espera se cerró.
   *[left] Salió de la lista de espera.
}
called = Recibió el aviso de que su turno estaba cerca.
entered-draw = Entró en el sorteo con la inscripción { $number }, para { $items }.
entry-drawn = El sorteo dio la posición { $position } para { $item }.
not-drawn = No había confirmado antes del sorteo, y quedó detrás de quienes sí.
lot-began = Empezaron nuevos precios: { $lot }.
admitted = Se usó una entrada de { $item } en la puerta.
unadmitted = Se deshizo el uso de una entrada de { $item }.
held = Reservó { $items }, hasta las { $until }.
paying = Empezó a pagar, con plazo hasta las { $until }.
lapsed = La reserva venció sin pago.
released = La reserva se liberó.
sold = Pagó, y la compra se completó.
sold-late = Pagó fuera de plazo. Las unidades seguían libres, y la compra se completó.
cancelled = Se canceló la compra de { $items }.
refund-required = { $reason ->
    [already_paid] Llegó un segundo pago para la misma reserva, y se marcó para reembolso.
    [too_late] Llegó un pago demasiado tarde para comprar las unidades, y se marcó para reembolso.
    [wrong_amount] Llegó un pago con un importe equivocado, y se marcó para reembolso.
    [cancelled] Lo cancelado se marcó para reembolso.
    [at_provider] La tienda hizo un reembolso en el proveedor.
    [chargeback] El pago tuvo un contracargo.
   *[other] Llegó un pago que no podía comprar nada, y se marcó para reembolso.
}
claimed = La persona dijo que había pagado.
claim-rejected = La tienda no encontró el pago.
received = Llegó un pago de { $amount }.
delivered = El pedido se marcó como entregado.
checkpoint = Estaba en la sala cuando se archivó el registro anterior.
outage = La venta estuvo detenida { $seconds } s, y todos los plazos se aplazaron lo mismo.

## Interventions

configured = Cambió la configuración: { $changes }
restyled = Cambiaron el aspecto, los nombres o las direcciones de la venta.
paused = La venta se pausó.
resumed = La venta se reanudó.
closed = La venta se cerró manualmente.
recovered = La venta se restauró o recuperó. Pueden faltar eventos justo antes de este.
restocked = Entró stock: { $items }.
returned = Volvieron unidades vendidas antes: { $items }.
stock-set = El stock de { $item } pasó a { $stock }.
priority-set = La inscripción { $entry } recibió la prioridad { $priority }.
link-resent = Se reenvió el enlace de la inscripción { $entry }.
refund-resolved = Un reembolso de la reserva { $hold } se marcó como hecho.
revoked = El número { $number } se quitó de la fila.
removed = La inscripción { $entry } se quitó de la lista de espera.
invited = Invitaciones añadidas o cambiadas: { $count }.
imported = Inscripciones importadas: { $count }.
notices-resent = Avisos fallidos reenviados: { $count }.
posted = Se publicó un mensaje: “{ $text }”
unposted = Se retiró el mensaje.
noted = { $action ->
    [person_erased] Se borraron los datos de una persona.
    [person_exported] Se consultaron los datos de una persona.
    [entries_exported] Se exportó la lista de espera.
    [orders_exported] Se exportaron los pedidos.
    [hold_handled] El operador creó o cambió la reserva { $hold } a mano.
    [entry_added] El operador inscribió a alguien en la lista de espera a mano.
    [journal_exported] El historial se exportó cuando aún guardaba la semilla de un sorteo pendiente.
   *[entries_retried] Inscripciones a las que no se pudo avisar volvieron a recibir ofertas.
}
party-joined = Entró en la lista como inscripción { $number }, con un tamaño de { $size }.
party-resized = Cambió el tamaño a { $size }.
party-quoted = Se le dijo que la llamarían hacia las { $until }.
party-late = Avisó de un retraso, y conservó su prioridad. Otros pasaron antes hasta las { $until }.
party-assigned = La recepción dio al grupo { $items }.
party-seated = Se sentó, o retiró las unidades.
out-of-turn = La recepción dio { $items } a la inscripción { $entry } fuera de turno, antes de la inscripción { $next }.
party-restored = La recepción deshizo un paso, y la inscripción { $entry } volvió a esperar con su prioridad.
party-reseated = La recepción deshizo un paso, y la inscripción { $entry } volvió a tener sus unidades.
