// Examplegame is a whole game on Muster, in one process: a backend that queues
// players, a game server that is placed and reports with its own token, and four
// clients. It speaks only HTTP, as yours would. docs/connecting.md says how to run it.
package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

var (
	musterURL = flag.String("muster", "http://127.0.0.1:7455", "where Muster is")
	address   = flag.String("listen", "127.0.0.1:7460", "where Muster's webhooks reach the backend")
)

// These are the parts of Muster's records that this game reads.
type (
	ticket struct {
		ID, State, Detail string
		MatchID           string `json:"match_id"`
		Tokens            map[string]string
		Connection        struct{ Address string }
	}
	match struct {
		ID          string
		ServerToken string `json:"server_token"`
		Teams       []struct{ Players []struct{ ID string } }
		Changes     []struct {
			Player        string
			Before, After float64
		}
	}
	event struct {
		ID   uint64
		Type string
		Data json.RawMessage
	}
)

func main() {
	flag.Parse()
	log.SetFlags(0)
	log.SetOutput(os.Stdout)
	b := &backend{key: os.Getenv("MUSTER_API_KEY"), servers: map[string]string{}, finished: make(chan string, 100)}
	http.Handle("POST /place", signed("MUSTER_PLACEMENT_SECRET", b.place))
	http.Handle("POST /events", signed("MUSTER_EVENTS_SECRET", b.hear))
	listener := must(net.Listen("tcp", *address))
	go func() { log.Fatal(http.Serve(listener, nil)) }()

	players := []string{"ari", "bo", "cy", "di"}
	for _, player := range players {
		t := b.queue(player)
		go play(player, t.ID, t.Tokens[player]) // all that a client is given
	}
	for len(players) > 0 {
		rated := <-b.finished
		players = slices.DeleteFunc(players, func(player string) bool { return player == rated })
	}
	b.answering.Lock() // so that Muster is not left to send the last events again
	log.Print("everyone has played")
}

// The backend is the only part that has the API key.
type backend struct {
	key      string
	finished chan string // the players who have been rated

	placing sync.Mutex
	servers map[string]string // addresses, by webhook-id

	answering sync.Mutex
	lastEvent uint64
}

func (b *backend) queue(player string) ticket {
	// An id of our own makes the request safe to repeat.
	const body = `{"id":"%[1]s-%[2]d","region":"eu","players":[{"id":%[1]q,"latency_ms":30}]}`
	t := call[ticket](b.key, "POST", "/v1/tickets", fmt.Sprintf(body, player, time.Now().UnixMilli()))
	log.Printf("backend: queued %s", player)
	return t
}

// place answers the placement webhook. A repeated call has the same id, and gets the same server.
func (b *backend) place(w http.ResponseWriter, id string, m match) {
	b.placing.Lock()
	defer b.placing.Unlock()
	if b.servers[id] == "" {
		b.servers[id] = startServer(m)
	}
	_, _ = fmt.Fprintf(w, `{"connection":{"address":%q}}`, b.servers[id]) // if this is lost, Muster asks again
}

// hear takes the events webhook. An event may come twice, and ids only rise.
func (b *backend) hear(w http.ResponseWriter, _ string, batch struct{ Events []event }) {
	b.answering.Lock()
	defer b.answering.Unlock()
	for _, e := range batch.Events {
		if e.ID > b.lastEvent && e.Type == "match.finished" {
			for _, change := range parse[match](e.Data).Changes {
				log.Printf("backend: %s went from %.0f to %.0f", change.Player, change.Before, change.After)
				b.finished <- change.Player
			}
		}
		b.lastEvent = max(b.lastEvent, e.ID)
	}
	w.WriteHeader(http.StatusNoContent)
	_ = http.NewResponseController(w).Flush() // if this is lost, Muster sends them again
}

// signed serves a webhook, for calls that are signed with the secret in a variable.
func signed[T any](variable string, serve func(w http.ResponseWriter, id string, body T)) http.HandlerFunc {
	verifier, err := webhooks.NewWebhook(os.Getenv(variable))
	if err != nil {
		log.Fatalf("%s: %v", variable, err)
	}
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil || verifier.Verify(body, r.Header) != nil {
			http.Error(w, "the signature is wrong", http.StatusUnauthorized)
			return
		}
		serve(w, r.Header.Get("Webhook-Id"), parse[T](body))
	}
}

// startServer stands in for a game server, and returns its address. It has the match's token, and no key.
// The game is short: once everyone has said their name, the team of whoever came first wins.
func startServer(m match) string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	awaited := map[string]int{} // each player's team
	for team, t := range m.Teams {
		for _, p := range t.Players {
			awaited[p.ID] = team
		}
	}
	go func() {
		defer listener.Close()
		var arrivals []int
		for len(awaited) > 0 {
			connection := must(listener.Accept())
			player := string(must(io.ReadAll(connection)))
			_ = connection.Close() // nothing was written
			if team, ok := awaited[player]; ok {
				delete(awaited, player)
				arrivals = append(arrivals, team)
			}
		}
		log.Printf("server: team %d won", arrivals[0])
		call[struct{}](m.ServerToken, "POST", "/v1/matches/"+m.ID+"/result", fmt.Sprintf(`{"winner":%d}`, arrivals[0]))
	}()
	return listener.Addr().String()
}

// play is a game client. It follows its ticket by long polls, with its own token.
func play(player, ticketID, token string) {
	path := "/v1/tickets/" + url.PathEscape(ticketID)
	t := call[ticket](token, "GET", path, "")
	var accepted string
	for t.State != "matched" {
		switch {
		case t.State == "cancelled" || t.State == "timed_out":
			log.Fatalf("%s: %s. %s", player, t.State, t.Detail)
		case t.State == "accepting" && t.MatchID != accepted:
			log.Printf("%s: accepts", player)
			accepted = t.MatchID
			t = call[ticket](token, "POST", path+"/accept", fmt.Sprintf(`{"player":%q,"match_id":%q}`, player, accepted))
		default:
			t = call[ticket](token, "GET", path+"?wait=25s&while="+t.State, "")
		}
	}
	log.Printf("%s: joins the game", player)
	connection := must(net.Dial("tcp", t.Connection.Address))
	defer connection.Close()
	must(io.WriteString(connection, player))
}

var client = &http.Client{Timeout: 40 * time.Second}

// call makes a request of Muster, and repeats it while that is away or busy.
func call[T any](secret, method, path, body string) T {
	for tries := 1; ; tries++ {
		answer, pause, err := try(secret, method, path, body)
		if err == nil {
			return parse[T](answer)
		}
		if pause == 0 || tries == 30 {
			log.Fatalf("%s %s: %v", method, path, err)
		}
		time.Sleep(pause)
	}
}

// try returns a pause with a failure that may pass.
func try(secret, method, path, body string) (answer []byte, pause time.Duration, err error) {
	request := must(http.NewRequest(method, *musterURL+path, bytes.NewBufferString(body)))
	request.Header.Set("Authorization", "Bearer "+secret)
	response, err := client.Do(request)
	if err != nil {
		return nil, time.Second, err
	}
	defer response.Body.Close()
	answer, err = io.ReadAll(response.Body)
	if err != nil {
		return nil, time.Second, err
	}
	if response.StatusCode/100 == 2 {
		return answer, 0, nil
	}
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After")) // a refusal without one is final
	return nil, time.Duration(seconds) * time.Second, fmt.Errorf("%s: %s", response.Status, answer)
}

func parse[T any](text []byte) (value T) {
	if err := json.Unmarshal(text, &value); err != nil {
		log.Fatal(err)
	}
	return value
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
