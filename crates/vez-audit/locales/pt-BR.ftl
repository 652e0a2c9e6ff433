## One person’s story

joined = Entrou com a senha { $number }. À frente naquele momento: { $ahead }.
drawn = O sorteio deu a posição { $position } de { $count }.
delayed = A entrada foi rápida demais para uma pessoa, ou pulou o formulário; por isso, a vez só poderia chegar { $seconds } s depois.
verified = Confirmou o endereço.
moved = Levou o lugar para outro aparelho.
wanted = Pediu { $quantity } de, em ordem de preferência: { $items }.
wanted-nothing = Desmarcou o que tinha pedido.
went-away = A página ficou { $seconds } s sem dar sinal, e a pessoa passou a contar como ausente.
came-back = A página voltou a dar sinal.
passed = { $reason ->
    [away] A fila chegou à pessoa enquanto ela estava ausente. A fila seguiu, e ela manteve a prioridade.
    [delayed] A fila chegou à pessoa durante a espera imposta. A fila seguiu, e ela manteve a prioridade.
    [unverified] A fila chegou à pessoa antes de ela confirmar o e-mail. A fila seguiu, e ela manteve a prioridade.
   *[no_want_free] A fila chegou à pessoa quando nada do que ela pediu estava livre. A fila seguiu, e ela manteve a prioridade.
}
turn = Chegou a vez, até { $until }.
turn-reserved = Chegou a vez, até { $until }, com { $items } separado.
turn-unseen = Não chegou a ver a sua vez, então manteve a prioridade para outra.
away-in-checkout = Não estava na página da fila quando a reserva venceu, então a próxima vez esperou pela sua volta.
contacts-changed = Trocou o e-mail ou o telefone.
yielded = Manteve a prioridade para mais uma vez, depois da próxima pessoa.
sent-back = Foi para o fim.
place-ended = { $ending ->
    [silent] O lugar expirou depois de muito tempo sem sinal.
    [turn_over] A vez acabou, e o lugar terminou.
    [hold_lapsed] O lugar terminou junto com a reserva.
    [closed] A fila foi encerrada.
    [revoked] A loja encerrou o lugar.
    [at_limit] O lugar terminou, porque o e-mail já tinha comprado tudo o que podia.
    [duplicate] O lugar terminou, porque o e-mail já tinha outro.
   *[left] Saiu da fila.
}
entered = Entrou na lista de espera como inscrição { $number }, para { $items }. À frente na primeira opção: { $ahead }.
entry-delayed = O formulário foi enviado rápido demais para uma pessoa; por isso, nenhuma oferta viria antes de { $until }.
at-limit = Não recebeu oferta por estar no limite por pessoa, e manteve a prioridade.
in-the-running = Voltou a poder receber ofertas.
skipped = Unidades que não bastavam para o grupo foram para alguém de trás.
saved = Unidades estavam sendo juntadas para a pessoa: { $items } até então.
saving-ended = Não vieram unidades suficientes a tempo, e as juntadas foram liberadas.
offered = Recebeu a oferta de { $items }.
offer-started = O prazo da oferta começou, para terminar às { $until }.
offer-ended = { $ending ->
    [withdrawn] As unidades voltaram para a lista, e a pessoa manteve a prioridade.
    [declined] Recusou a oferta.
    [undelivered] Não foi possível entregar a oferta, e ela foi retirada. A pessoa manteve a prioridade.
   *[missed] A oferta venceu sem resposta.
}
no-shows = Foi para trás de todos, por faltar muitas vezes.
entry-ended = { $ending ->
    [served] Liberou as unidades.
    [no_show] Não apareceu quando foi chamada.
    [removed] A loja tirou a inscrição da lista de espera.
    [duplicate] A inscrição terminou, pois a pessoa já tinha uma no sorteio.
    [misses] A inscrição terminou, depois de muitas chances perdidas.
    [unconfirmed] A inscrição terminou sem ter sido confirmada.
    [closed] A lista de espera foi encerrada.
   *[left] Saiu da lista de espera.
}
called = Recebeu o aviso de que a sua vez estava perto.
entered-draw = Entrou no sorteio com a inscrição { $number }, para { $items }.
entry-drawn = O sorteio deu a posição { $position } para { $item }.
not-drawn = Não tinha confirmado até o sorteio, e ficou atrás de quem confirmou.
lot-began = Começaram novos preços: { $lot }.
admitted = Um ingresso de { $item } foi usado na entrada.
unadmitted = O uso de um ingresso de { $item } foi desfeito.
held = Reservou { $items }, até { $until }.
paying = Começou a pagar, com prazo até { $until }.
lapsed = A reserva venceu sem pagamento.
released = A reserva foi liberada.
sold = Pagou, e a compra foi concluída.
sold-late = Pagou fora do prazo. As unidades ainda estavam livres, e a compra foi concluída.
cancelled = A compra de { $items } foi cancelada.
refund-required = { $reason ->
    [already_paid] Chegou um segundo pagamento para a mesma reserva, e ele foi marcado para reembolso.
    [too_late] Chegou um pagamento tarde demais para comprar as unidades, e ele foi marcado para reembolso.
    [wrong_amount] Chegou um pagamento com o valor errado, e ele foi marcado para reembolso.
    [cancelled] O que foi cancelado foi marcado para reembolso.
    [at_provider] A loja fez um reembolso no provedor.
    [chargeback] O pagamento sofreu estorno por contestação.
   *[other] Chegou um pagamento que não podia comprar nada, e ele foi marcado para reembolso.
}
claimed = A pessoa informou que pagou.
claim-rejected = A loja não encontrou o pagamento.
received = Chegou um pagamento de { $amount }.
delivered = O pedido foi marcado como entregue.
checkpoint = Estava na sala quando o registro anterior foi arquivado.
outage = A venda ficou parada por { $seconds } s, e todos os prazos foram adiados na mesma medida.

## Interventions

configured = As configurações mudaram: { $changes }
restyled = A aparência, os nomes ou os endereços da venda mudaram.
paused = A venda foi pausada.
resumed = A venda foi retomada.
closed = A venda foi encerrada manualmente.
recovered = A venda foi restaurada ou recuperada. Podem faltar eventos logo antes deste.
restocked = Entrou estoque: { $items }.
returned = Voltaram unidades vendidas antes: { $items }.
stock-set = O estoque de { $item } passou a { $stock }.
priority-set = A inscrição { $entry } recebeu a prioridade { $priority }.
link-resent = O link da inscrição { $entry } foi reenviado.
refund-resolved = Um reembolso da reserva { $hold } foi marcado como feito.
revoked = A senha { $number } foi tirada da fila.
removed = A inscrição { $entry } foi tirada da lista de espera.
invited = Convites adicionados ou alterados: { $count }.
imported = Inscrições importadas: { $count }.
notices-resent = Avisos com falha reenviados: { $count }.
posted = Uma mensagem foi publicada: “{ $text }”
unposted = A mensagem foi retirada.
noted = { $action ->
    [person_erased] Os dados de uma pessoa foram apagados.
    [person_exported] Os dados de uma pessoa foram consultados.
    [entries_exported] A lista de espera foi exportada.
    [orders_exported] Os pedidos foram exportados.
    [hold_handled] O operador criou ou alterou a reserva { $hold } manualmente.
    [entry_added] O operador inscreveu alguém na lista de espera manualmente.
    [journal_exported] O histórico foi exportado quando ainda guardava a semente de um sorteio por vir.
   *[entries_retried] Inscrições que não foram alcançadas voltaram a receber ofertas.
}
party-joined = Entrou na lista como inscrição { $number }, com tamanho { $size }.
party-resized = Mudou o tamanho para { $size }.
party-quoted = Recebeu a previsão de chamada para cerca de { $until }.
party-late = Avisou que ia atrasar, e manteve a prioridade. Outros passaram na frente até { $until }.
party-assigned = A recepção deu ao grupo { $items }.
party-seated = Sentou-se, ou retirou as unidades.
out-of-turn = A recepção deu { $items } à inscrição { $entry } fora da vez, antes da inscrição { $next }.
party-restored = A recepção desfez um passo, e a inscrição { $entry } voltou a esperar com a sua prioridade.
party-reseated = A recepção desfez um passo, e a inscrição { $entry } voltou a ter as suas unidades.
