package vez

import (
	"fmt"
	"sort"
)

const (
	pacerProtocol = 1
	// Items that wait for their first try. Enough to keep the pacer busy, and few enough to be lazy.
	maxWaitingItems = 16
	// No item is taken while the consumer is this many results behind.
	maxUnreadResults = 64
)

var haltDetails = map[string]string{
	"down":         "the receiver has accepted nothing for too long",
	"unauthorized": "the receiver refuses the credentials",
}

// pacedRun gives items to the pacer, and starts calls when the pacer says. One goroutine owns it.
type pacedRun[T, V any] struct {
	caller[T, V]
	pacer      *pacer
	unfinished map[int]*pacedItem[T, V]
	landed     chan try[V]
	untold     []any
	unread     []PacedResult[T, V]

	taken, waiting, inFlight int
	isReady, isOver          bool
	halt                     *PacedError[T]
	err                      error
}

type pacedItem[T, V any] struct {
	item     T
	wasTried bool
	last     try[V]
}

func (r *pacedRun[T, V]) work(items <-chan T, results chan<- PacedResult[T, V]) {
	for !r.isOver || len(r.unread) > 0 {
		if r.err = r.running.Err(); r.err != nil {
			return
		}
		// A nil channel is never chosen.
		var (
			source  <-chan T
			heard   <-chan pacerMessage
			tell    chan<- any
			sink    chan<- PacedResult[T, V]
			message any
			result  PacedResult[T, V]
		)
		if !r.isOver {
			heard = r.pacer.heard
			if r.isReady && r.waiting < maxWaitingItems && len(r.unread) < maxUnreadResults {
				source = items
			}
			if len(r.untold) > 0 {
				tell, message = r.pacer.tell, r.untold[0]
			}
		}
		if len(r.unread) > 0 {
			sink, result = results, r.unread[0]
		}
		select {
		case <-r.running.Done():
		case item, ok := <-source:
			if ok {
				r.add(item)
			} else {
				items, r.untold = nil, append(r.untold, fields{"end": true})
			}
		case message, ok := <-heard:
			if ok {
				r.obey(message)
			} else {
				r.noteExit()
			}
		case try := <-r.landed:
			r.land(try)
		case tell <- message:
			r.untold = r.untold[1:]
		case sink <- result:
			r.unread = r.unread[1:]
		}
	}
	if r.halt != nil {
		r.halt.Unfinished = r.unfinishedItems()
		r.err = r.halt
	}
}

func (r *pacedRun[T, V]) add(item T) {
	r.unfinished[r.taken] = &pacedItem[T, V]{item: item}
	r.untold = append(r.untold, fields{"add": r.taken})
	r.taken++
	r.waiting++
}

func (r *pacedRun[T, V]) obey(message pacerMessage) {
	switch {
	case message.Try != nil:
		r.start(*message.Try)
	case message.Done != nil:
		index := *message.Done
		done := r.unfinished[index]
		delete(r.unfinished, index)
		r.unread = append(r.unread, PacedResult[T, V]{
			Item: done.item, Index: index, Outcome: message.Outcome, Attempts: message.Attempts,
			Value: done.last.value, Err: done.last.err,
		})
	case message.Ready != nil:
		if r.isReady = *message.Ready == pacerProtocol; !r.isReady {
			r.isOver = true
			r.noteHalt("usage", "this vez command needs a newer SDK")
		}
	case message.Summary != nil:
		r.isOver = true
		if halt := message.Summary.Halt; halt != "" {
			r.noteHalt(halt, haltDetails[halt])
		}
	}
}

func (r *pacedRun[T, V]) start(index int) {
	entry := r.unfinished[index]
	if !entry.wasTried {
		entry.wasTried = true
		r.waiting--
	}
	release(entry.last.value)
	entry.last = try[V]{}
	r.inFlight++
	go func() { r.landed <- r.try(index, entry.item) }()
}

func (r *pacedRun[T, V]) land(try try[V]) {
	r.inFlight--
	r.unfinished[try.reply.Index].last = try
	switch try.reply.Verdict {
	case Default, Sent, Throttled, Retry, Failed, Unreachable, Unknown, Unauthorized:
	default:
		r.noteHalt("classify", fmt.Sprintf("%q is not a verdict", try.reply.Verdict))
		r.untold = append(r.untold, fields{"stop": true})
		try.reply.Verdict = Unknown
	}
	r.untold = append(r.untold, try.reply)
}

func (r *pacedRun[T, V]) noteExit() {
	r.isOver = true
	if status, log := r.pacer.close(); status == 2 && !r.isReady {
		r.noteHalt("usage", log)
	} else {
		r.noteHalt("crashed", log)
	}
}

func (r *pacedRun[T, V]) noteHalt(reason, detail string) {
	if r.halt == nil {
		r.halt = &PacedError[T]{Reason: reason, Detail: detail}
	}
}

func (r *pacedRun[T, V]) unfinishedItems() []T {
	var indexes []int
	for index := range r.unfinished {
		indexes = append(indexes, index)
	}
	sort.Ints(indexes)
	var items []T
	for _, index := range indexes {
		items = append(items, r.unfinished[index].item)
	}
	return items
}

// tidyUp waits for the calls, and closes the responses that nobody will see.
func (r *pacedRun[T, V]) tidyUp() {
	r.pacer.close()
	for r.inFlight > 0 {
		r.land(<-r.landed)
	}
	for _, entry := range r.unfinished {
		release(entry.last.value)
	}
	for _, result := range r.unread {
		release(result.Value)
	}
}
