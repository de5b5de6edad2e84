// Package remote is how a command reaches a service that is running: to move
// its ratings, or to record its tickets. It knows the service only through HTTP.
package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/muster/muster/domain"
)

// Connections is how many requests to a service are worth having under way at once.
const Connections = 16

// A Service is a running one, and the key to send it.
type Service struct {
	base, key string
	client    *http.Client
}

// At returns the service at an address. The key may be empty.
func At(address, key string) (Service, error) {
	if u, err := url.Parse(address); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return Service{}, domain.ErrInvalid.Errorf("the service's address must be a URL such as http://127.0.0.1:7455")
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = Connections
	return Service{strings.TrimRight(address, "/"), key, &http.Client{Transport: transport}}, nil
}

// open returns the body of an answer of the wanted type. Any other answer is a [*domain.Error], and no answer is not.
func (s Service) open(ctx context.Context, method, path string, body []byte, wanted string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.base+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if s.key != "" {
		request.Header.Set("Authorization", "Bearer "+s.key)
	}
	response, err := s.client.Do(request)
	if err != nil {
		return nil, err
	} else if response.StatusCode == http.StatusOK && strings.HasPrefix(response.Header.Get("Content-Type"), wanted) {
		return response.Body, nil
	}
	defer response.Body.Close()
	return nil, refusal(response)
}

func refusal(response *http.Response) error {
	var problem struct {
		Code   domain.Code
		Detail string
	}
	// A proxy's answer has none.
	_ = json.NewDecoder(io.LimitReader(response.Body, domain.MaxRequestBytes)).Decode(&problem)
	switch status := response.StatusCode; {
	case status >= http.StatusInternalServerError:
		message := strings.TrimSuffix("the service answered "+response.Status+": "+problem.Detail, ": ")
		return domain.ErrUnavailable.Errorf("%s", message)
	case status == http.StatusUnauthorized && response.Request.Header.Get("Authorization") != "":
		return domain.ErrInvalid.Errorf("the service does not know the key that was sent; check MUSTER_API_KEY, " +
			"or MUSTER_READ_KEY if that is the only one set")
	case status == http.StatusUnauthorized:
		return domain.ErrInvalid.Errorf("the service wants one of its keys; set MUSTER_API_KEY, or MUSTER_READ_KEY if " +
			"you only read")
	case problem.Code == "" && status == http.StatusBadRequest && response.TLS == nil:
		return domain.ErrInvalid.Errorf("the URL answered %s; if the service has TLS, begin the URL with https://",
			response.Status)
	case problem.Code == "":
		return domain.ErrInvalid.Errorf("the URL is not a Muster service's: it answered %s, and not as one would",
			response.Status)
	case status == http.StatusForbidden:
		return domain.ErrInvalid.Errorf("the service answered %s: %s; set MUSTER_API_KEY to its key",
			response.Status, problem.Detail)
	}
	return problem.Code.Errorf("%s", problem.Detail)
}
