package gateway

import (
	"encoding/binary"
	"testing"
	"unicode/utf16"

	"github.com/muster/muster/domain"
)

func TestABodyWithoutQueuesDoesNotBringBackTheBuiltInRules(t *testing.T) {
	s := start(t)
	s.create(solo("duel", "a", 1500))
	for _, empty := range []string{"queues:\n", "queues: {}", `{"queues": null}`, "# Our queues\n", "queues:\n# duel: {team_size: 1}\n"} {
		s.call("PUT /v1/rules", empty).refused(422, domain.ErrInvalid)
	}
	s.await("a", domain.TicketSearching)
}

func TestRulesMayBePutInUTF16(t *testing.T) {
	body := must(binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeffQueues: {duel: {team_size: 1}}\r\n"))))
	start(t).call("PUT /v1/rules", string(body)).want(200)
}
