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
join-waiting =
    { $count ->
        [0] Ninguém esperando no momento
        [one] { $text } pessoa esperando
       *[other] { $text } pessoas esperando
    }
join-button = Entrar na fila
join-help = O atendimento segue a ordem da fila. Recarregar a página não adianta a sua vez.
join-limit = Limite de { $count } por pessoa.

## Waiting

title-position = { $position }º na fila
waiting-title = Você está na fila
waiting-position = Sua posição
waiting-eta = Espera estimada
waiting-kept = Seu lugar fica guardado se a tela bloquear ou a conexão cair por um tempo. Fique de olho para não perder a vez.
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
news-lapsed = Sua reserva venceu. Você tem mais uma chance.
news-refund = Um pagamento chegou tarde demais. A loja já foi avisada para fazer o reembolso.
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
option-sold-out = Esgotado

## Standby

standby-wants-title = Sua escolha não está disponível agora
standby-wants = A fila chegou até você e a sua prioridade continua valendo. Espere para ver se ela volta ou marque outra opção.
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

## Endings

done-title = Compra confirmada
done = Deu tudo certo. Agora é com a loja.
cancelled-title = Compra cancelada
cancelled = Esta compra foi cancelada. Para dúvidas ou reembolso, fale com a loja.
left-title = Você saiu da fila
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
notice-limit-reached = Isso passa do limite por pessoa.
notice-payment-started = O pagamento já começou, então a reserva não pode ser alterada.
notice-invalid-request = Não deu certo. Confira a sua escolha e tente de novo.
notice-cookies = Precisamos de um cookie para guardar o seu lugar. Permita cookies neste site e tente de novo.
notice-unavailable = Estamos com muito movimento. Se você está na fila, seu lugar está guardado. Vamos continuar tentando.
notice-not-found = Não encontramos esta venda. Confira o link ou volte ao site da loja.
