## Every page

refresh = Atualizar
languages = Idioma
reconnecting = Reconectando…
reconnecting-place = Reconectando… Seu lugar está guardado.
number = Senha da fila
units =
    { $count ->
        [one] { $count } unidade
       *[other] { $count } unidades
    }
shop-back = Voltar para a loja
shop-go = Ir para a loja
shop-none = Você já pode fechar esta página.
countdown-left = Tempo restante
countdown-choose = Escolha em até
countdown-until = até { $time }
countdown-warning = Seu tempo está acabando.

## Before joining

scheduled-title = A fila ainda não abriu
scheduled-countdown = Abre em
scheduled-at = Abertura: { $time }
scheduled-help = Esta página se atualiza sozinha quando a fila abrir. Não precisa recarregar.
join-title = A fila está aberta
join-paused-title = Você pode entrar na fila
join-next-person = Entrar como outra pessoa
join-waiting =
    { $count ->
        [0] Ninguém esperando no momento
        [one] { $text } pessoa esperando
       *[other] { $text } pessoas esperando
    }
join-button = Entrar na fila
join-help = O atendimento segue a ordem da fila. Recarregar a página não adianta a sua vez.
join-limit = Limite de { $count } por pessoa.

## The lobby

scheduled-lobby-countdown = A sala de espera abre em
scheduled-lobby-at = Abertura da sala
scheduled-line-at = Abertura da fila
scheduled-lobby-help = Esta página se atualiza sozinha quando a sala abrir. Não precisa recarregar.
lobby-join-title = A sala de espera está aberta
lobby-join-button = Entrar na sala
lobby-title = Você está na sala de espera
lobby-countdown = A fila abre em
lobby-countdown-draw = Sorteio em
lobby-draw = Quando a fila abrir, sorteamos a ordem de quem estiver na sala. O primeiro e o último a chegar têm a mesma chance.
lobby-draw-proof = Ver o registro do sorteio
lobby-arrival = Quando a fila abrir, quem estiver na sala será atendido por ordem de chegada.
lobby-number = A senha não é a sua posição: quem decide é o sorteio.
lobby-kept = Pode bloquear a tela. Se a sua vez chegar enquanto você estiver fora, ela volta para você, mas retorne em até { $minutes } min depois da abertura.
lobby-called = Você pode fechar esta página. Avisamos por e-mail quando a sua vez estiver perto, e então você tem { $minutes } min para voltar.
lobby-leave = Sair da sala de espera
lobby-leave-warning = Você perde o seu lugar. Dá para entrar de novo na sala até a fila abrir.
lobby-leave-confirm = Sim, sair da sala
lobby-left-title = Você saiu da sala de espera
lobby-rejoin-help = Você pode entrar de novo até a fila abrir.

## What a join has to show

form-cpf = CPF
form-invite = Código do convite
form-invite-optional = Código do convite (se tiver)
papers-email = Vamos enviar um link por e-mail para você confirmar.
papers-use = A loja usa estes dados para aplicar o limite por pessoa.
sign-in-help = Esta venda é para quem tem conta na loja.
sign-in = Entrar na minha conta
challenge-working = Só um instante…
challenge-asking = Marque a caixa acima para continuar.
challenge-failed = Não conseguimos verificar o seu navegador. Confira a conexão e tente de novo.
challenge-needs-script = A verificação contra robôs precisa de JavaScript. Ative o JavaScript e recarregue a página.
form-error-cpf = Esse CPF não é válido. Confira os 11 dígitos.
form-error-invite = Esta venda é só para convidados. Não encontramos o seu convite, ou ele já está em uso.
form-error-account = Sua sessão expirou. Entre na sua conta de novo.
form-error-challenge = Não conseguimos verificar o seu navegador. Tente de novo.
notice-account = Não conseguimos confirmar a sua conta. Entre de novo.
notice-other-account = Você entrou com outra conta, então o lugar da conta anterior não aparece aqui.

## Verifying an email address

news-unverified = Seu lugar está guardado, mas a sua vez só chega depois que você abrir o link.
news-unsent = Seu lugar está guardado. Confira o e-mail para que a sua vez possa chegar.
link-sent = Enviamos um link para { $to }.
link-sending = Estamos enviando um link para { $to }.
link-failed = Não conseguimos enviar o link para { $to }.
address-link = E-mail errado, ou a mensagem não chegou?
address-title = Enviar o link de novo
address-help = Confira o seu e-mail e corrija se estiver errado. Você mantém a sua posição.
address-fixed = Seu lugar foi sorteado ou convidado com este e-mail, então ele não pode mudar.
resend-button = Enviar meu link
notice-resent = Seu link está a caminho.
notice-too-many-links = Não podemos enviar o link de novo agora. Procure uma mensagem anterior, inclusive no spam.
standby-unverified-title = Confirme o seu e-mail
standby-unverified = A fila chegou até você, e você mantém a prioridade. Se o e-mail não chegar, olhe a caixa de spam.
verify-title = Confirme o seu e-mail
verify = Só mais um toque para confirmar. Depois, você acompanha o seu lugar também neste aparelho.
verify-replaces = Este aparelho tem um lugar com outro e-mail (nº { $number } da fila). Se você confirmar aqui, este aparelho perde esse lugar. Para manter os dois, abra este link em outro aparelho.
verify-button = Confirmar e ver meu lugar
return-title = Volte para o seu lugar
return = Seu e-mail já está confirmado. Toque no botão para acompanhar o seu lugar neste aparelho.
return-button = Ver meu lugar
notice-verified = Seu e-mail foi confirmado.
notice-link-gone = Esse link já foi usado, expirou ou é de um lugar que não está mais na fila.

## Moving a place

move-link = Continuar em outro aparelho
move-title = Continuar em outro aparelho
move = Escaneie o código com o outro aparelho ou abra o link nele.
move-qr = QR code do link abaixo
move-help = O link vale por 10 minutos e funciona uma vez só. Quem usar fica com o seu lugar, que sai deste aparelho.
take-title = Continuar neste aparelho
take = Você mantém a sua posição, e o lugar sai do outro aparelho.
take-replaces = Este aparelho já tem um lugar (senha { $number }). Se continuar, você perde esse lugar.
take-button = Trazer meu lugar
notice-moved = Seu lugar agora está neste aparelho.
news-moved = Seu lugar foi para outro aparelho. Se entrar por aqui, você começa de novo, com outra senha.

## Staff

staff-title = Acesso da equipe
staff-key = Chave da equipe
staff-button = Entrar sem fila
notice-staff = Este navegador entra na loja sem fila por 12 horas.
notice-staff-wrong = Essa não é a chave da equipe.

## Waiting

title-position = { $position }º na fila
waiting-title = Você está na fila
waiting-position = Sua posição
waiting-eta = Espera estimada
waiting-kept = Se a tela bloquear ou a conexão cair, seu lugar fica guardado por { $minutes } min. Nesse tempo, outras pessoas podem passar na frente.
eta-none = Ainda sem previsão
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
news-paused = A fila está pausada por enquanto. A ordem continua a mesma.
news-all-held = Tudo o que resta está reservado para outras pessoas. O que não for comprado volta para a fila.
news-sold-out = Tudo já foi vendido. Você pode esperar na fila por uma devolução, mas não há garantia.
news-unlikely = Há muito mais gente na sua frente do que unidades. É provável que esgote antes da sua vez.
news-too-few = Você pediu { $quantity }, e só há { $count } agora. Diminua a quantidade ou espere para ver se outras unidades voltam.
news-lapsed = Sua reserva venceu. Você tem mais uma chance.
news-refund = Um pagamento não pôde ser usado nesta compra e volta para você.
leave = Sair da fila
leave-warning = Você perde o seu lugar. Se entrar de novo, vai para o fim da fila.
leave-confirm = Sim, sair da fila

## Wants

wants-title = O que você quer?
wants-help =
    { $count ->
        [one] Marque agora. Se estiver disponível na sua vez, nós separamos para você.
       *[other] Marque as opções em ordem de preferência. Na sua vez, separamos a primeira disponível.
    }
wants-full = Você pode marcar até 8 opções. Desmarque uma para incluir outra.
wants-preference = { $order }ª opção
wants-quantity = Quantidade (até { $max })
wants-save = Salvar
wants-saved = Quantidade salva
option-reserved = Para você
option-held = Pode voltar
option-only = Só { $count } em estoque
option-sold-out = Esgotado

## Standby

standby-wants-title = Sua escolha não está disponível agora
standby-wants =
    { $count ->
        [one] A fila chegou até você e a sua prioridade continua valendo. Espere para ver se ela volta.
       *[other] A fila chegou até você e a sua prioridade continua valendo. Espere para ver se ela volta ou marque outra opção.
    }
standby-lapsed-title = Sua reserva venceu
standby-lapsed = Você mantém a prioridade e tem mais uma chance assim que houver algo disponível.
standby-next-title = Quase a sua vez
standby-next = A fila chegou até você. Sua vez começa assim que abrir uma vaga.
sold-out-title = Esgotou
sold-out = Tudo já foi vendido. Seu lugar continua guardado caso haja uma devolução, mas não há garantia.

## The turn

turn-title = É a sua vez
choose-legend =
    { $count ->
        [one] Escolha uma opção
       *[other] Escolha até { $count } no total
    }
choose-reserved = Separamos para você: { $names }
choose-none = Nada disponível neste momento. O que voltar aparece aqui.
choose-button = Reservar e continuar
admitted-thanks = Agradecemos a espera.
admitted-continue = Continuar para o site

## Checkout

checkout-title = Reservado para você
checkout-button = Finalizar a compra
checkout-help = Comece o pagamento antes de o tempo acabar, ou a reserva passa para a próxima pessoa.
checkout-code = Informe este código à loja
paying-title = Aguardando pagamento
paying-button = Voltar ao pagamento
paying-help = Já pagou? Não pague de novo. A confirmação pode demorar um pouco, mesmo depois de o tempo acabar.
change = Trocar minha escolha
change-button = Trocar e continuar
give-up = Desistir da reserva
give-up-warning = Sua reserva passa para a próxima pessoa e você perde o seu lugar. Não faça isso se já pagou.
give-up-confirm = Sim, desistir
price-free = Grátis
price-from = A partir de { $price }
price-fee = + { $amount } de taxa
price-shipping = + { $amount } de frete
order-total = Total
order-fees = Taxa
order-shipping = Frete
order-code = Código do pedido
order-link = Ver o pedido { $code }
order-link-ended = Já pagou? Veja o pedido { $code }
order-buyer = Seus dados
order-privacy = A loja usa estes dados para o seu pedido e para aplicar o limite por pessoa.
order-no-method = A loja não consegue receber pagamentos agora. Fale com a loja.
order-charge-failed = Não foi possível iniciar esse pagamento, e nada foi cobrado. Tente de novo ou pague de outro jeito.
order-preparing = O provedor de pagamento está demorando. Esta página se atualiza sozinha, e a espera é somada ao seu tempo.
order-waiting = Aguardando o seu pagamento. Esta página se atualiza sozinha.
order-to-provider = Ir para a página de pagamento
order-change = Alterar meus dados ou a forma de pagamento
order-change-details = Alterar meus dados
order-still-due = Para garantir o pedido, pague o total.
order-claim = Já paguei
order-claim-late = Se você pagou, avise a loja por aqui. Você recebe o pedido se ainda houver unidades, ou o dinheiro de volta.
order-review-title = A loja está conferindo o seu pagamento
order-review = Seu pedido fica guardado até { $time }. Não precisa pagar de novo.
order-review-late = Sua reserva terminou, e a loja ainda não confirmou o pagamento. Quando ela o encontrar, você recebe o pedido se ainda houver unidades, ou o dinheiro de volta.
order-not-yet = Ainda não paguei
order-keep-link = Guarde o link desta página para acompanhar o pedido. Ele é só seu, então não compartilhe.
order-paid = Se precisar falar com a loja, informe o código do pedido.
delivered-title = Pedido entregue
order-ended = Nenhum pagamento foi confirmado. Não pague este pedido agora.
order-rejected-title = A loja não encontrou o seu pagamento
order-rejected = Sua reserva terminou. Se você pagou, envie à loja o comprovante e o código do pedido.
pay-pix = Pagar com Pix
pay-card = Pagar com cartão
pay-free = Confirmar meu pedido
pix-help = Copie o código e cole no app do seu banco, em “Pix copia e cola”, ou escaneie o QR code.
pix-code = Pix copia e cola
pix-copy = Copiar o código
pix-copied = Código copiado
pix-qr = QR code do Pix
pix-then-claim = Depois de pagar, volte aqui e toque em “Já paguei”. Assim o pedido fica guardado enquanto a loja confere.
refund-reason =
    { $reason ->
        [already_paid] Este pedido foi pago duas vezes.
        [too_late] Seu pagamento chegou depois do fim da reserva, e as unidades já tinham acabado.
        [wrong_amount] Chegou um pagamento com valor diferente do total.
        [cancelled] A loja cancelou este pedido, ou parte dele.
       *[other] A loja está devolvendo dinheiro deste pedido.
    }
refund-made =
    { $amount ->
        [none] O pagamento foi reembolsado.
       *[other] O valor de { $amount } foi reembolsado.
    }
refund-automatic =
    { $amount ->
        [none] Estamos reembolsando o pagamento.
       *[other] Estamos reembolsando { $amount }.
    }
refund-by_shop =
    { $amount ->
        [none] A loja vai devolver o pagamento.
       *[other] A loja vai devolver { $amount }.
    }
form-full-name = Nome completo
form-address = Endereço
form-postal-code = CEP
form-street = Rua
form-number = Número
form-complement = Complemento (opcional)
form-district = Bairro (opcional)
form-city = Cidade
form-state = Estado
form-optional = (opcional)
form-choose = Escolha…
form-error-required = Confira este campo.
form-error-postal-code = Confira o CEP. Ele tem 8 dígitos.
notice-check-field = Um dos campos precisa de correção. Ele está marcado abaixo.
notice-details-used = Alguém com este e-mail, CPF ou celular já comprou ou reservou o máximo permitido por pessoa.
notice-too-many-charges = Este pedido foi alterado vezes demais. Volte e use o último pagamento que você iniciou.
notice-try-again = Estamos com muito movimento, e nada foi cobrado. Tente de novo.

## Endings

done-title = Compra confirmada
done = Deu tudo certo. Agora é com a loja.
done-limit = Você já comprou o máximo permitido por pessoa.
done-more =
    { $count ->
        [one] Você ainda pode comprar mais uma unidade
       *[other] Você ainda pode comprar mais { $count } unidades
    }
cancelled-title = Compra cancelada
cancelled = Esta compra foi cancelada. Para dúvidas ou reembolso, fale com a loja.
left-title = Você saiu da fila
left-removed-title = Você não está mais na fila
left-removed = A loja encerrou o seu lugar. Em caso de dúvida, fale com a loja.
left-duplicate-title = Você já tem um lugar
left-duplicate = Seu e-mail já tinha um lugar, e é ele que vale. Para vê-lo, abra neste aparelho o link do nosso e-mail.
left-bought-title = Você já comprou
left-bought = Este e-mail já comprou o máximo permitido por pessoa.
left-released-title = Sua reserva foi encerrada
left-released = Ela foi liberada e passou para a próxima pessoa.
rejoin-help = Você pode entrar de novo, no fim da fila.
join-again = Entrar de novo
expired-silence-title = Seu lugar expirou
expired-silence = Esta página ficou fechada ou sem conexão por muito tempo.
expired-turn-title = Sua vez terminou
expired-turn = O tempo acabou e a fila andou.
expired-hold-title = Sua reserva venceu
expired-hold = O pagamento não foi confirmado a tempo. Se você pagou, fale primeiro com a loja.
closed-title = Esta venda terminou
closed = A fila foi encerrada. Agradecemos a visita.
no-line-title = Aqui não tem fila
no-line = Esta venda acontece direto na loja.
error-title = Não foi possível abrir a página
error-wait-title = Só um instante
error-retry = Tentar de novo

## Notices, which the server names

notice-out-of-stock = Essa escolha não está mais disponível. Tente outra.
notice-not-your-turn = Não é a sua vez agora.
notice-not-open = A fila não está aberta agora.
notice-no-room = Não podemos receber mais pessoas agora, então você ainda não está na fila. Tente mais tarde.
notice-too-many-changes = Você já alterou suas opções vezes demais. As últimas continuam valendo.
notice-limit-reached = Isso passa do limite por pessoa.
notice-already-bought = Você já comprou ou reservou o máximo permitido por pessoa.
notice-too-few = Restam menos unidades do que você pediu. Diminua a quantidade e tente de novo.
notice-wants-none = Marque também uma opção. A quantidade é salva junto com ela.
notice-wait = Muitas tentativas. Espere alguns minutos e tente de novo.
notice-changed = Salvo. Você mantém a prioridade.
notice-link-replaced = Este link deixou de valer quando o contato foi alterado. Use o link enviado para o novo contato.
notice-payment-started = O pagamento já começou, então a reserva não pode ser alterada.
notice-invalid-request = Não deu certo. Confira a sua escolha e tente de novo.
notice-cookies = Precisamos de um cookie para guardar o seu lugar. Permita cookies neste site e tente de novo.
notice-unavailable = Estamos com muito movimento. Se você está na fila, seu lugar está guardado. Vamos continuar tentando.
notice-not-found = Não encontramos esta página. Confira o link, que pode ter expirado.
notice-offer-gone = Essa oferta não está mais disponível.
notice-confirmed = Seu lugar está confirmado.
notice-here = Pronto. Você voltou a receber ofertas.

## From the line to the waitlist

waitlist-join = Entrar na lista de espera
waitlist-invite = Você mantém a prioridade e nós avisamos se algo ficar disponível para você.
waitlist-tell-me = Me avise quando for a minha vez
waitlist-soon = Em instantes você poderá entrar na lista de espera por esta página.
waitlist-after-link = Depois de abrir o link, você pode entrar na lista de espera.
join-waitlist-help = Primeiro você recebe a sua senha, depois diz o que quer e como podemos avisar.
news-sold-out-waitlist = Tudo já foi vendido. O que voltar é oferecido por ordem de espera, mas não há garantia.
waitlisted-title = Você passou para a lista de espera
waitlisted = Seu lugar na fila virou um lugar na lista de espera, com a mesma prioridade.
waitlisted-button = Ver meu lugar
waitlisted-link = Para acompanhar, abra o link da mensagem que enviamos.

## The waitlist's form

form-help = Quando houver algo para você, nós separamos por tempo limitado e avisamos.
form-keeps-rank = Você sai da fila e mantém a prioridade.
form-first = Sua primeira opção
form-also = Outras opções também servem
form-also-limit = Marque até 7.
form-also-help = Oferecemos a primeira que ficar disponível.
option-available = Em estoque
form-min-quantity = Mínimo que você aceita (opcional)
form-name = Nome (opcional)
form-email = E-mail
form-phone = Celular com DDD
form-one-contact = Basta um contato. Com os dois, fica mais difícil perder uma oferta.
form-consent = A loja pode guardar estes dados e me enviar mensagens sobre esta lista de espera. Posso sair quando quiser.
form-button = Quero entrar na lista
form-confirms = Vamos enviar um link para você confirmar.
form-back = Voltar para a fila
form-turn-came = É a sua vez! Escolha agora
buy-now-title = Disponível agora
buy-now-help = Tem estoque, então você não precisa esperar.
buy-now-at-shop = Tem estoque, então você já pode comprar na loja.
buy-now = Comprar agora
buy-now-other = Esperar por outra opção
buy-now-only = Só dá para comprar { $count } agora.
buy-now-more = Precisa de mais ou de outra opção? Entre na lista de espera
form-error-first = Escolha a sua primeira opção.
form-error-quantity = Confira a quantidade. Ela deve respeitar o limite, e o mínimo não pode ser maior que ela.
form-error-email = Confira o seu e-mail. Ele deve ser como nome@exemplo.com.
form-error-phone = Informe um celular com DDD, como (31) 98765-4321. Se for de outro país, comece com + e o código do país.
form-error-contact = Informe pelo menos um contato.
form-error-name = Confira o seu nome.
form-error-consent = Para entrar, marque a caixa que autoriza as mensagens.
form-error-too-many =
    { $field ->
        [also] São opções demais. Marque até 8 no total.
       *[other] Muitas tentativas. Espere alguns minutos e tente de novo.
    }
form-error-already-joined = Você já está na lista. Procure o link nas nossas mensagens.
form-error-already-bought = Você já comprou ou reservou, então isso passa do limite por pessoa.
form-error-contact-fixed = Você foi convidado com este e-mail, então ele não pode mudar.
form-error-in-stock = O que você escolheu está em estoque. Não precisa esperar.
form-error-no-room = Não podemos receber mais pessoas agora, então você ainda não está na lista. Tente mais tarde.
form-error-too-many-changes = { notice-too-many-changes }
form-error-limit-reached = Isso passa do limite por pessoa, contando o que você já tem.
form-error-not-open = A lista de espera não está aberta agora.
form-error-not-your-turn = Não dá para passar para a lista de espera agora. Volte à fila para ver a sua situação.
form-error-invalid = Não deu certo. Confira os dados e tente de novo.

## On the waitlist

entry-unconfirmed-title = Confira as suas mensagens
entry-unconfirmed = Para receber ofertas, abra o link e confirme. Enquanto isso, sua prioridade fica guardada.
entry-unsent = Sem o link você não recebe ofertas. Enquanto isso, sua prioridade fica guardada.
entry-unsent-title = Confira o seu contato
entry-unconfirmed-spam = Não chegou em alguns minutos? Veja a caixa de spam.
entry-confirm-title = Confirme o seu lugar
entry-confirm = Só mais um toque e você está na lista de espera.
entry-confirm-button = Confirmar meu lugar
entry-confirm-not-you = Se não foi você quem pediu, é só fechar esta página.
title-entry-position = { $position }º na lista de espera
entry-title = Você está na lista de espera
entry-position = Sua posição para a primeira opção
entry-wants = O que você está esperando
entry-also = Também serve: { $names }
units-between = { $min } a { $max } unidades
entry-media = Se chegar a sua vez, avisamos por { $media }.
medium-email = e-mail
medium-sms = SMS
medium-whatsapp = WhatsApp
medium-push = notificação
list-and = {" "}e{" "}
entry-no-media = As ofertas aparecem nesta página. Deixe-a aberta ou guarde o link e volte sempre.
entry-flagged = Nossa mensagem não chegou até você. Sua prioridade continua valendo, mas as ofertas pulam você até que toque no botão.
entry-here = Ainda estou aqui
entry-paused = As ofertas estão pausadas por enquanto. A ordem continua a mesma.
entry-at-limit = Você já atingiu o limite por pessoa, então não recebe ofertas por enquanto.
entry-missed = Sua última oferta não foi usada, então você foi para o fim da lista.
entry-last-chance = Se acontecer de novo, você sai da lista.
entry-still-free = O que foi oferecido a você continua disponível.
entry-offer-again = Quero a oferta de novo
entry-frozen = A loja suspendeu esta lista de espera, então não há ofertas.
entry-off-sale = O que você espera não está mais à venda. Você pode escolher outra opção e manter a prioridade.
entry-bounced = Não conseguimos enviar mensagens para um dos seus contatos. Confira abaixo ou informe outro.
entry-link-failed = Não conseguimos enviar o link desta página, então guarde-o.
entry-contact = Seu contato
entry-resend = Receber de novo o link desta página
entry-change-link = Alterar minha escolha ou meu contato
entry-change-title = Altere os seus dados
entry-change-help = Você mantém a prioridade. Um novo contato recebe um novo link, e o antigo deixa de valer.
entry-change-back = Voltar para o meu lugar
entry-leave = Sair da lista de espera
entry-leave-warning = Você perde o seu lugar. Se entrar de novo, vai para o fim da lista.
entry-leave-confirm = Sim, sair da lista
push-button = Avisar neste aparelho
push-on = Pronto. Este aparelho vai receber uma notificação.
push-denied = As notificações estão bloqueadas para este site. Permita nas configurações do navegador e recarregue a página.
push-failed = As notificações não foram ativadas. Você pode tentar de novo.

## An offer

countdown-accept = Aceite em até
offer = Separamos isto para você.
offer-quantity = Quantidade ({ $min } a { $max })
offer-accept = Aceitar e continuar
offer-help = O pagamento é no próximo passo. Se o tempo acabar, a oferta passa para a próxima pessoa.
offer-last-chance = O pagamento é no próximo passo. Esta é a sua última oferta: se recusar ou o tempo acabar, você sai da lista.
offer-wait =
    { $seconds ->
        [one] Muita gente está aceitando ao mesmo tempo. Sua oferta está guardada: aceite de novo em um segundo.
       *[other] Muita gente está aceitando ao mesmo tempo. Sua oferta está guardada: aceite de novo em { $seconds } segundos.
    }
offer-retrying = Muita gente está aceitando ao mesmo tempo. Sua oferta está guardada. Fique nesta página, que tentamos de novo para você.
offer-decline = Não vai querer?
offer-no-stay = Esta é a sua última oferta, então não dá para ir para o fim da lista.
offer-needs-proof = Alguém já comprou com o seu contato. Para mostrar que ele é seu, peça o seu link e aceite por ele.
offer-decline-stay = Recusar e ir para o fim da lista
offer-decline-leave = Recusar e sair da lista

## Off the waitlist

entry-left-title = Você saiu da lista de espera
entry-left = Você não vai mais receber ofertas.
entry-removed-title = Você não está mais na lista de espera
entry-removed = A loja retirou você da lista. Em caso de dúvida, fale com a loja.
entry-expired-title = Seu lugar na lista expirou
entry-expired-misses = Sua última oferta não foi usada.
entry-expired-unconfirmed = Ele não foi confirmado a tempo.
entry-again = Você pode entrar de novo, no fim da lista.
entry-to-sale = Ver a venda
entry-closed-title = A lista de espera foi encerrada
entry-closed = A venda terminou e não haverá mais ofertas. Agradecemos a espera.

## Messages. A blank line separates paragraphs, and the server adds the link.
## Keep each "-short" text to the GSM 7-bit alphabet: one á, ã, ç, í, ó or ’ cuts an SMS from 160 characters to 70.

message-footer = Você recebeu esta mensagem porque este contato foi inscrito em uma lista de espera de { $shop }.
message-unsubscribe = Sair da lista de espera

message-joined-subject = Você está na lista de espera de { $sale }
message-joined =
    { $position ->
        [0] Você está na lista de espera de { $sale } ({ $item }).
       *[other] Você está em { $position }º lugar na lista de espera de { $sale } ({ $item }).
    }

    Se chegar a sua vez, nós separamos por tempo limitado e avisamos. Não há garantia.

    Use o link para ver a sua posição ou sair da lista. Ele é só seu, então não compartilhe.
message-joined-button = Ver meu lugar
message-joined-short = { $shop }: guardamos seu lugar na lista de espera de { $sale }.

message-confirm-subject = Confirme o seu lugar na lista de espera de { $sale }
message-confirm =
    Para receber ofertas de { $sale } ({ $item }), abra o link e confirme. Enquanto isso, sua prioridade fica guardada.

    Se não foi você quem pediu, ignore esta mensagem.
message-confirm-button = Confirmar meu lugar
message-confirm-short = { $shop }: confirme seu lugar na lista de espera de { $sale }.

message-confirm-draw-subject = Confirme sua inscrição no sorteio de { $sale }
message-confirm-draw = Para participar do sorteio de { $sale } ({ $item }), abra o link e confirme. O sorteio será em { $draw }.

    Se não foi você quem pediu, ignore esta mensagem.
message-confirm-draw-button = Confirmar minha inscrição
message-confirm-draw-short = { $shop }: confirme para participar do sorteio de { $sale }.
message-entered-subject = Você está no sorteio de { $sale }
message-entered = Você está no sorteio de { $sale } ({ $item }), que será em { $draw }.

    Se a sua inscrição for sorteada, separamos o item por tempo limitado e avisamos. Não precisa deixar nenhuma página aberta.

    O link é só seu, então não o compartilhe.
message-entered-button = Ver minha inscrição
message-entered-short = { $shop }: seu nome entrou no sorteio de { $sale }, em { $draw }.
message-drawn-subject = Resultado do sorteio de { $sale }
message-drawn = O sorteio de { $sale } foi feito, e outras pessoas ficaram à sua frente. Você está em { $position }º lugar na lista de espera ({ $item }).

    As unidades que não forem pagas vão para os próximos da lista. Se chegar a sua vez, avisamos.
message-drawn-button = Ver meu lugar
message-drawn-short = { $shop }: no sorteio de { $sale }, seu nome ficou na lista de espera, no lugar { $position }.
message-near-subject = Sua vez está perto: { $sale }
message-near = A fila de { $sale } abriu, e a sua vez está perto.

    Abra o link agora e deixe a página aberta. A fila anda enquanto você está fora, e as unidades podem acabar.
message-near-button = Ir para a fila
message-near-short = { $shop }: falta pouco para a sua vez em { $sale }.
message-verify-subject = Confirme o seu e-mail para { $sale }
message-verify =
    Para manter o seu lugar na fila de { $sale }, abra o link e confirme. Se este endereço já tem um lugar, o link leva até ele.

    Se não foi você que acabou de entrar nesta fila, ignore esta mensagem: confirmar daria o seu lugar a quem entrou.
message-verify-button = Confirmar meu e-mail
message-verify-short = { $shop }: confirme o seu e-mail para { $sale }.

message-link-subject = Seu link da lista de espera de { $sale }
message-link =
    Este é o link do seu lugar na lista de espera de { $sale }. Sua prioridade não mudou.

    Se não foi você quem pediu, ignore esta mensagem.
message-link-button = Ver meu lugar
message-link-short = { $shop }: este é o link do seu lugar na lista de espera de { $sale }.

message-offer-subject =
    { $drawn ->
        [yes] Sua inscrição foi sorteada: { $sale }
       *[no] É a sua vez: { $sale }
    }
message-offer =
    { $quantity ->
        [one] Separamos { $sale } ({ $item }) para você.
       *[other] Separamos { $quantity } unidades de { $sale } ({ $item }) para você.
    }

    Aceite até { $deadline }. Depois disso, a oferta passa para a próxima pessoa.{ $last ->
        [yes] {" "}Esta é a sua última oferta: se não aceitar, você sai da lista.
       *[no] {""}
    }

    Se não quiser mais, recuse pelo mesmo link para que outra pessoa receba mais cedo.
message-offer-button = Ver minha oferta
message-offer-short =
    { $shop }: é a sua vez, aceite { $sale } ({ $item }) até { $deadline }.{ $last ->
        [yes] {" "}Oferta final.
       *[no] {""}
    }

message-reminder-subject = Sua oferta vence em breve: { $sale }
message-reminder =
    Sua oferta de { $sale } ({ $item }) ainda espera por você.

    Aceite até { $deadline }. Depois disso, ela passa para a próxima pessoa.{ $last ->
        [yes] {" "}Esta é a sua última oferta: se não aceitar, você sai da lista.
       *[no] {""}
    }
message-reminder-button = Ver minha oferta
message-reminder-short = { $shop }: sua oferta de { $sale } vale apenas até { $deadline }.

message-missed-subject = Sua oferta venceu: { $sale }
message-missed =
    { $accepted ->
        [yes] Sua reserva de { $sale } terminou sem pagamento.
       *[no] O prazo da sua oferta de { $sale } acabou.
    }

    { $stays ->
        [yes] Você continua na lista de espera, agora no fim. Se não quiser mais esperar, pode sair pelo link.
       *[no] Essa era a sua última oferta, então você não está mais na lista de espera.
    }
message-missed-button =
    { $stays ->
        [yes] Ver meu lugar
       *[no] Ver os detalhes
    }
message-missed-short =
    { $stays ->
        [yes] { $shop }: sua oferta de { $sale } venceu e seu lugar agora é no fim da lista.
       *[no] { $shop }: sua oferta de { $sale } venceu e seu lugar na lista expirou.
    }

message-closed-subject = A lista de espera de { $sale } foi encerrada
message-closed =
    A venda de { $sale } terminou e não haverá mais ofertas.

    Agradecemos a espera.
message-closed-button = Ver os detalhes
message-closed-short = { $shop }: a lista de espera de { $sale } foi encerrada, sem novas ofertas.
message-order-subject = Pedido { $code } confirmado: { $sale }
message-order =
    Seu pedido de { $sale } está confirmado: { $items }, no total de { $total }.{ $tickets ->
        [yes] {" "}Seus ingressos estão na página do pedido.
       *[no] {""}
    }

    O código é { $code }. Informe-o se precisar falar com a loja.
message-order-button = Ver meu pedido
message-claimed-subject = Estamos conferindo o pagamento do pedido { $code }
message-claimed =
    Você avisou que pagou { $total } por { $sale } ({ $items }). O código do pedido é { $code }.

    Vamos conferir no banco e escrever de novo. Não precisa pagar outra vez.
message-claimed-button = Ver meu pedido
message-unpaid-subject = O pedido { $code } não foi confirmado: { $sale }
message-unpaid =
    { $rejected ->
        [yes] Não encontramos o seu pagamento de { $total } por { $sale }, então a reserva terminou. Se você pagou, envie o comprovante e o código { $code }.
       *[no] Sua reserva de { $sale } terminou antes de confirmarmos o pagamento de { $total }. Quando o encontrarmos, você recebe o pedido se ainda houver unidades, ou o dinheiro de volta. O código do pedido é { $code }.
    }
message-unpaid-button = Ver meu pedido
message-refund-subject = Reembolso do pedido { $code }: { $sale }
message-refund =
    { refund-reason }

    { $refund ->
        [none] Você recebe o pagamento de volta.
       *[other] Você recebe { $refund } de volta.
    }

    O link mostra o andamento do reembolso. O código do pedido é { $code }.
message-refund-button = Ver meu pedido

message-trial-subject = Mensagem de teste de { $shop }
message-trial =
    Este é um teste das mensagens da lista de espera de { $shop }.

    Se você está lendo, este canal funciona. Não precisa fazer nada.
message-trial-button = Abrir o link de teste
message-trial-short = { $shop }: este é um teste das mensagens da lista de espera.

## Lots and tickets

lot-until = até { $time }
lot-until-or-gone = até { $time }, ou até esgotar
lot-until-gone = até esgotar
lot-next = Depois: { $name }, por { $price }
lot-next-from = Depois: { $name }, a partir de { $price }
notice-price-changed = O total é maior do que esta página mostrou. Confira antes de continuar.
new-price-lots = Quando um lote acaba, vale o preço do seguinte, mesmo no meio de um pedido.
new-price-button = Continuar por { $total }
new-price-other = Ou mude a sua escolha abaixo.
form-mix = Quantos de cada? Até { $count } no total
form-mix-help = Você recebe uma oferta quando todos estiverem livres ao mesmo tempo.
form-error-mix = Informe quantos você quer de pelo menos uma opção, e de no máximo 8.
tickets-title = { $count ->
    [one] Seu ingresso
    *[other] Seus ingressos
}
tickets-help = Mostre o QR code na entrada. Cada um vale para uma pessoa, então só envie a imagem a quem for usá-lo.
ticket-qr = QR code do ingresso
ticket-of = { $number } de { $count }
ticket-used = entrada registrada

## Raffles

raffle-join = Participe do sorteio
raffle-at = O sorteio será em { $time }.
raffle-help = Inscrever-se antes não aumenta a chance. Você só paga se ganhar.
raffle-consent = A loja pode guardar estes dados e me enviar mensagens sobre este sorteio. Posso sair quando quiser.
raffle-button = Participar do sorteio
raffle-over = O sorteio já foi feito. Se você entrar agora, fica atrás de quem participou.
raffle-unconfirmed = Você só participa do sorteio se abrir o link e confirmar antes de { $time }.
raffle-confirm-title = Confirme a sua inscrição
raffle-confirm = Confirme antes de { $time } para participar do sorteio.
raffle-confirm-button = Confirmar minha inscrição
raffle-confirmed = Sua inscrição está confirmada.
raffle-entered = Você está no sorteio
raffle-entered-help = O resultado também vai aparecer aqui.
raffle-number = Número da sua inscrição
raffle-media = Se a sua inscrição for sorteada, avisamos por { $media }.
raffle-change-help = Sua chance no sorteio não muda. Um novo contato recebe um novo link, e o antigo deixa de valer.
raffle-changed = Sua inscrição foi alterada.
raffle-leave = Sair do sorteio
raffle-leave-warning = Sua inscrição é cancelada. Dá para se inscrever de novo até o sorteio.
raffle-leave-confirm = Sim, sair do sorteio
raffle-left-title = Você não está no sorteio
raffle-again = Dá para se inscrever de novo até o sorteio.
raffle-not-yet = O sorteio foi feito, e outras pessoas ficaram à sua frente. As unidades que elas não pagarem vão para os próximos da lista.
raffle-too-late = Esta inscrição não estava no sorteio, que já foi feito. Ela fica atrás de quem participou.
offer-drawn = Sua inscrição foi sorteada, e separamos isto para você.
entry-duplicate-title = Você já tem uma inscrição
entry-duplicate = Cada pessoa tem uma inscrição, e a sua outra continua valendo. Para ver ou alterar, use o link dela, que está nas nossas mensagens.

## The public audit

fairness-link = Conferir se é justo
receipt-link = Salvar comprovante do meu número
fairness-title = Foi justo?
fairness-title-before = Como conferir se é justo
fairness-clean = A auditoria conferiu { $events } registros. Nada foi vendido além do estoque, e ninguém foi passado para trás sem um motivo registrado.
fairness-findings = Problemas encontrados pela auditoria: { $count }. Pergunte à loja sobre eles.
fairness-interventions = Vezes em que a loja interveio, por exemplo ao mudar configurações ou marcar pedidos: { $count }. Todas estão registradas.
fairness-later = O resultado da auditoria aparece aqui quando a venda esgotar ou terminar.
fairness-after-draw = O resultado da auditoria aparece aqui depois do sorteio.
fairness-running = A auditoria está em andamento. Esta página se atualiza sozinha.
fairness-number-place = Número da sua senha na fila
fairness-number-entry = Número da sua inscrição
fairness-check = Conferir
fairness-position = No sorteio, este número saiu na posição { $position } de { $count }.
fairness-not-drawn = Este número não estava no sorteio: chegou depois, tinha saído, era repetido ou não foi confirmado.
fairness-served-place = A vez desta senha chegou.
fairness-unserved-place = A vez desta senha não chegou.
fairness-served-entry = Esta inscrição recebeu uma oferta.
fairness-unserved-entry = Esta inscrição não recebeu oferta.
fairness-archived = Esse número está em uma parte mais antiga do registro, que foi arquivada. Peça essa parte à loja.
fairness-no-number = Ninguém tinha este número quando a auditoria foi feita.
fairness-draw = O sorteio
fairness-draw-to-come = Uma semente secreta já está definida, e vai decidir a ordem. Guarde a impressão digital dela: depois do sorteio, precisa ser a mesma.
fairness-draw-made = Esta semente decidiu a ordem. A impressão digital dela era pública antes do sorteio, então não podia ser trocada.
fairness-no-draw = A venda terminou sem que o sorteio anunciado fosse feito.
fairness-hash = Impressão digital (SHA-256)
fairness-seed = Semente
fairness-formula = Entre os participantes, ficou em primeiro o número com o menor SHA-256 de “semente:{ $last }:número”.
fairness-record = O registro
fairness-record-help = Esta página é feita pelo servidor da própria loja. Para ter uma prova que não dependa dele, salve seu comprovante enquanto espera. Com ele, qualquer pessoa pode conferir que o registro exportado pela loja não foi reescrito.
fairness-head = Último hash do registro
fairness-key = Chave que assina os comprovantes
fairness-back = Voltar para a venda

## Tables and rentals. $seats is "yes" for tables. No text here speaks of buying.

party-form-title =
    { $seats ->
        [yes] Entre na espera por uma mesa
       *[no] Entre na lista de espera
    }
party-form-wait =
    { $seats ->
        [yes] Espera para 2 pessoas
       *[no] Espera agora
    }
party-item = O que você quer usar?
party-size =
    { $seats ->
        [yes] Quantas pessoas?
       *[no] Qual a quantidade?
    }
party-larger = Mais de { $count }? Fale com a nossa equipe.
party-name = Seu nome
party-form-button = Entrar na lista
party-privacy = Usamos o seu celular só para chamar você nesta visita, e apagamos o número no dia seguinte.
party-paused = A lista está pausada por enquanto. Ninguém perde o lugar.
party-closed-title = A lista de espera está fechada agora
party-opens-at = Ela abre em { $time }.
party-hours = Horários
party-day =
    { $day ->
        [mon] Segunda
        [tue] Terça
        [wed] Quarta
        [thu] Quinta
        [fri] Sexta
        [sat] Sábado
       *[sun] Domingo
    }
party-over = Esta lista de espera foi encerrada. Agradecemos a visita.
party-over-title = Estamos fechados
party-group = Seu grupo
party-people =
    { $count ->
        [one] { $count } pessoa
       *[other] { $count } pessoas
    }
party-for-you = Para você
party-table = Sua mesa
party-next = Você é o próximo. Fique por perto.
party-media =
    { $seats ->
        [yes] Quando a sua mesa estiver pronta, avisamos aqui e por { $media }.
       *[no] Quando chegar a sua vez, avisamos aqui e por { $media }.
    }
party-no-media = Deixe esta página aberta e fique por perto. Vamos chamar você aqui e pelo nome.
party-order = Um grupo de outro tamanho pode ser chamado antes.
party-bounced = Nossas mensagens não chegam ao seu celular. Deixe esta página aberta e fique por perto.
party-resize =
    { $seats ->
        [yes] Mudar o número de pessoas
       *[no] Mudar a quantidade
    }
party-resize-help = Você mantém o seu lugar, mas a espera pode mudar.
party-late = Vai se atrasar?
party-late-called =
    { $seats ->
        [yes] Esta mesa passa para o próximo grupo.
       *[no] Esta vez passa para a próxima pessoa.
    }
party-late-help = Você mantém o seu lugar, e outros podem passar na frente por { $minutes } min.
party-late-button = Sim, vou me atrasar
party-late-until = Seu lugar está guardado, e não vamos chamar você antes de { $time }. Se chegar mais cedo, avise aqui.
party-here =
    { $seats ->
        [yes] Chegamos
       *[no] Cheguei
    }
party-called-title =
    { $seats ->
        [yes] Sua mesa está pronta
       *[no] É a sua vez
    }
party-countdown = Venha em até
party-called =
    { $seats ->
        [yes] Venha até a recepção e diga o seu nome.
       *[no] Venha até o balcão e diga o seu nome.
    }
party-passes-on =
    { $seats ->
        [yes] Se o tempo acabar, a mesa passa para o próximo grupo.
       *[no] Se o tempo acabar, a vez passa para a próxima pessoa.
    }
party-seated-title = Aproveite!
party-seated =
    { $seats ->
        [yes] A mesa é sua. Agradecemos a espera.
       *[no] Tudo pronto. Avise a nossa equipe quando terminar.
    }
party-ended-title =
    { $ending ->
        [done] Agradecemos a visita
        [no_show] Não encontramos você
        [left] Você saiu da lista
       *[closed] A lista de espera fechou
    }
party-ended =
    { $ending ->
        [done] Volte sempre.
        [no_show] Chamamos você e depois passamos a vez. Se você está aqui, fale com a nossa equipe: ela pode devolver o seu lugar.
        [left] Não vamos mais chamar você. Até a próxima.
       *[closed] Sentimos muito que a sua vez não tenha chegado. Até a próxima.
    }
party-again = Entrar na lista de novo
site-back = Ir para o nosso site
form-error-size = Não dá para usar esse número aqui. Escolha outro ou fale com a nossa equipe.
form-error-item = Escolha uma das opções.
notice-party-size = Não dá para usar esse número aqui. Escolha outro ou fale com a nossa equipe.

## For a party, "party-ID" is shown in place of the notice or the error ID. notice-text.html lists them.

party-form-error-limit-reached = Não conseguimos incluir você por aqui agora. Fale com a nossa equipe.
party-form-error-already-joined = Este celular já está na lista. Abra o link da nossa mensagem ou fale com a nossa equipe.
party-notice-changed = Salvo. Você mantém o seu lugar.
party-notice-here = Que bom. Já podemos chamar você de novo.
party-notice-limit-reached = Não dá mais para fazer isso por aqui. Fale com a nossa equipe.
party-notice-not-your-turn = Não dá para mudar isso agora. Fale com a nossa equipe.
party-notice-not-open = A lista de espera não está aberta agora.

## The poster for the door

poster-title =
    { $seats ->
        [yes] Esperando uma mesa?
       *[no] Esperando a sua vez?
    }
poster-scan = Aponte a câmera do celular para entrar na lista.
poster-help =
    { $seats ->
        [yes] Espere onde quiser. Avisamos quando a sua mesa estiver pronta.
       *[no] Espere onde quiser. Avisamos quando chegar a sua vez.
    }
poster-no-phone = Sem celular? Deixe o seu nome com a nossa equipe.
poster-print = Imprimir

## Messages to a party. Keep each "-short" text to the GSM 7-bit alphabet.

message-party-footer = Você recebeu esta mensagem porque este contato foi inscrito na lista de espera de { $shop }.

message-party-joined-subject = Você está na lista de espera de { $sale }
message-party-joined =
    { $seats ->
        [yes] Você está na lista de espera de { $sale }. Avisamos quando a sua mesa estiver pronta.
       *[no] Você está na lista de espera de { $sale } ({ $item }). Avisamos quando chegar a sua vez.
    }

    Use o link para ver a espera, avisar de um atraso ou sair da lista.
message-party-joined-button = Ver meu lugar
message-party-joined-short = { $shop }: seu nome entrou na lista de espera. Acompanhe:

message-party-link-subject = Seu lugar em { $sale }
message-party-link =
    Este é o link do seu lugar na lista de espera de { $sale }.

    Se não foi você quem pediu, ignore esta mensagem.
message-party-link-button = Ver meu lugar
message-party-link-short = { $shop }: este é o link do seu lugar na lista de espera.

message-party-ready-subject =
    { $seats ->
        [yes] Sua mesa está pronta: { $sale }
       *[no] É a sua vez: { $sale }
    }
message-party-ready =
    { $seats ->
        [yes] Sua mesa em { $sale } está pronta. Venha até a recepção em até { $minutes } min, ou ela passa para o próximo grupo.
       *[no] É a sua vez em { $sale } ({ $item }). Venha até o balcão em até { $minutes } min, ou a vez passa para a próxima pessoa.
    }

    Se for se atrasar ou não puder vir, avise pelo link.
message-party-ready-button = Ver meu lugar
message-party-ready-short =
    { $seats ->
        [yes] { $shop }: sua mesa ficou pronta! Venha em até { $minutes } min.
       *[no] { $shop }: é a sua vez ({ $item })! Venha em até { $minutes } min.
    }

message-party-reminder-subject =
    { $seats ->
        [yes] Sua mesa está esperando: { $sale }
       *[no] Estamos esperando você: { $sale }
    }
message-party-reminder =
    { $seats ->
        [yes] Sua mesa em { $sale } ainda espera por você. Venha em até { $minutes } min, ou ela passa para o próximo grupo.
       *[no] Ainda é a sua vez em { $sale } ({ $item }). Venha em até { $minutes } min, ou a vez passa para a próxima pessoa.
    }
message-party-reminder-button = Ver meu lugar
message-party-reminder-short =
    { $seats ->
        [yes] { $shop }: sua mesa continua livre. Venha em até { $minutes } min.
       *[no] { $shop }: ainda é a sua vez. Venha em até { $minutes } min.
    }

message-party-missed-subject = Não encontramos você: { $sale }
message-party-missed =
    { $seats ->
        [yes] Chamamos você em { $sale }, e a sua mesa passou para o próximo grupo.
       *[no] Chamamos você em { $sale }, e a sua vez passou para a próxima pessoa.
    }

    Se você está aqui, fale com a nossa equipe: ela pode devolver o seu lugar.
message-party-missed-button = Ver os detalhes
message-party-missed-short = { $shop }: sua vez passou. Ainda por aqui? Fale com a nossa equipe.

message-party-closed-subject = A lista de espera de { $sale } fechou
message-party-closed =
    A lista de espera de { $sale } fechou, então não vamos chamar você.

    Sentimos muito e agradecemos a espera.
message-party-closed-button = Ver os detalhes
message-party-closed-short = { $shop }: a lista de espera fechou. Sentimos muito.
