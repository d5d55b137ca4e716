//go:build tools && unix

package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/transport"
)

// publicName is in the examples, and in httptest's certificate.
const publicName = "play.example.com"

// A front is a real proxy before a real server.
type front struct {
	*testing.T
	server      daemon
	folder, url string
	roots       *x509.CertPool
}

// example is a file of tools/proxy, which the manual must show as it is.
func example(t *testing.T, name string) string {
	text := projectFile("tools/proxy/" + name)
	if !strings.Contains(projectFile("docs/deployment.md"), "\n"+text+"```") {
		t.Errorf("docs/deployment.md does not show %s", name)
	}
	return text
}

func unusedPort() string {
	l := must(net.Listen("tcp", "127.0.0.1:0"))
	defer l.Close()
	return portOf(l.Addr().String())
}

func (f *front) write(name, text string) string {
	path := filepath.Join(f.folder, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		f.Fatal(err)
	}
	return path
}

func (f *front) writeCertificate() {
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	f.roots = x509.NewCertPool()
	f.roots.AddCert(lender.Certificate())
	key := must(x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey))
	f.write("fullchain.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})))
	f.write("privkey.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
}

// nginx includes a site as Debian's main file does.
func (f *front) nginx(site string) *exec.Cmd {
	main := "daemon off; master_process off; pid pid; error_log stderr; events {} http { access_log off; include " + site + ";"
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		main += fmt.Sprintf(" %s_temp_path %[1]s;", kind)
	}
	return exec.CommandContext(f.Context(), "nginx", "-p", f.folder, "-c", f.write("main", main+"}"))
}

// caddy keeps its other ports away from the machine's own.
func (f *front) caddy(site string) *exec.Cmd {
	main := fmt.Sprintf("{\nadmin off\ndefault_bind 127.0.0.1\nhttp_port %s\n}\nimport %s\n", unusedPort(), site)
	cmd := exec.CommandContext(f.Context(), "caddy", "run", "--adapter", "caddyfile", "--config", f.write("main", main))
	cmd.Env = []string{"HOME=" + f.folder}
	return cmd
}

// startFront fills in {url} in the server's variables.
func startFront(t *testing.T, proxy func(*front, string) *exec.Cmd, site string, environ ...string) *front {
	port := unusedPort()
	f := &front{T: t, folder: t.TempDir(), url: "https://" + publicName + ":" + port}
	f.writeCertificate()
	settings := regexp.MustCompile(`:770\d`).ReplaceAllString(example(t, "tickhold.yaml"), ":0")
	cmd := program(t, "serve", "--config", f.write("tickhold.yaml", settings), "--data", t.TempDir(), "--admin", "")
	for _, variable := range environ {
		cmd.Env = append(cmd.Env, strings.ReplaceAll(variable, "{url}", f.url))
	}
	f.server = startDaemon(t, cmd)
	local := strings.NewReplacer("listen 443", "listen 127.0.0.1:"+port, ":443", ":"+port,
		"127.0.0.1:7700", f.server.awaitPorts(t).HTTP, "/etc/tickhold", f.folder)
	startDaemon(t, proxy(f, f.write("site", local.Replace(site))))
	await(t, "the proxy", func() bool {
		reply, err := f.browser("127.0.0.1").Get(f.url + "/readyz")
		return err == nil && reply.Body.Close() == nil && reply.StatusCode == http.StatusOK
	})
	return f
}

// browser calls from a loopback address of its own, and finds the public name on this machine.
func (f *front) browser(from string) *http.Client {
	dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(from)}}
	return &http.Client{Transport: &http.Transport{
		TLSClientConfig: &tls.Config{RootCAs: f.roots}, DisableKeepAlives: true,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			return dialer.DialContext(ctx, network, "127.0.0.1:"+portOf(address))
		},
	}}
}

// call is made as by our own page, though with forwarding headers that no proxy may believe.
func (f *front) call(from, route, token, body string) (int, []byte) {
	method, path, _ := strings.Cut(route, " ")
	request := must(http.NewRequest(method, f.url+path, strings.NewReader(body)))
	request.Header.Set("Origin", f.url)
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("X-Forwarded-For", "203.0.113.7")
	reply := must(f.browser(from).Do(request))
	defer reply.Body.Close()
	return reply.StatusCode, must(io.ReadAll(reply.Body))
}

func succeeds[T any](f *front, route, token, body string) (reply T) {
	f.Helper()
	status, text := f.call("127.0.0.2", route, token, body)
	if status != http.StatusOK || json.Unmarshal(text, &reply) != nil {
		f.Fatalf("%s gives %d: %s", route, status, text)
	}
	return reply
}

func (f *front) guest() string { return succeeds[api.Session](f, "POST /auth/guest", "", "").Token }

func (f *front) checkPageAndSeat() {
	if status, page := f.call("127.0.0.2", "GET /", "", ""); status != http.StatusOK || !strings.Contains(string(page), "<script") {
		f.Errorf("the page is %d: %.200s", status, page)
	}
	seat := succeeds[api.Status](f, "POST /match/queue", f.guest(), `{"bots": "now"}`).Seat
	for _, endpoint := range seat.Endpoints {
		if !strings.Contains(endpoint.Address, publicName+":") {
			f.Errorf("the seat names %s", endpoint.Address)
		}
	}
	endpoint, _ := seat.Endpoint(transport.WebSocket)
	if endpoint.Address != "wss"+strings.TrimPrefix(f.url, "https")+"/play" {
		f.Fatalf("the WebSocket is at %s", endpoint.Address)
	}
	socket, _, err := websocket.Dial(f.Context(), endpoint.Address, &websocket.DialOptions{
		HTTPClient: f.browser("127.0.0.2"), HTTPHeader: http.Header{"Origin": {f.url}},
	})
	if err != nil {
		f.Fatal(err)
	}
	defer func() { _ = socket.CloseNow() }()
	ctx, cancel := context.WithTimeout(f.Context(), 10*time.Second)
	defer cancel()
	if _, _, err := socket.Read(ctx); err != nil {
		f.Fatalf("the server's first message does not arrive: %v", err)
	}
	go func() { _, _, _ = socket.Read(ctx) }() // only a reader sees the answer
	if err := socket.Ping(ctx); err != nil {
		f.Errorf("the WebSocket carries nothing to the server: %v", err)
	}
}

func (f *front) checkLongPoll() {
	token := f.guest()
	succeeds[api.Status](f, "POST /match/private", token, "")
	began := time.Now()
	status := succeeds[api.Status](f, "GET /match/queue?wait=25", token, "")
	if status.State != api.Waiting || time.Since(began) < 25*time.Second {
		f.Errorf("after %v the search is %s", time.Since(began), status.State)
	}
}

// checkLimits uses up one address's guests, of which the default allows 120 in an hour.
func (f *front) checkLimits() {
	status := http.StatusOK
	for range 130 {
		status, _ = f.call("127.0.0.3", "POST /auth/guest", "", "")
	}
	if status != http.StatusTooManyRequests {
		f.Errorf("one address's last guest gets %d", status)
	}
	f.guest()
}

func TestTheProxyExamplesWorkAsWritten(t *testing.T) {
	t.Parallel()
	for file, proxy := range map[string]func(*front, string) *exec.Cmd{"nginx.conf": (*front).nginx, "Caddyfile": (*front).caddy} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			f := startFront(t, proxy, example(t, file))
			f.checkPageAndSeat()
			f.checkLimits()
			f.checkLongPoll()
			if strings.Contains(f.server.said(), "a proxy") {
				t.Error("the server warns of the proxy")
			}
		})
	}
}

func hostRewritingSite(t *testing.T) string {
	return regexp.MustCompile(`.*Host \$http_host;\n`).ReplaceAllString(example(t, "nginx.conf"), "")
}

func TestAProxyThatRewritesHostWorksWithAPublicURL(t *testing.T) {
	t.Parallel()
	startFront(t, (*front).nginx, hostRewritingSite(t), "TICKHOLD_PUBLIC_URL={url}").checkPageAndSeat()
}

func TestAProxyThatIsSetUpWronglyGetsOneWarning(t *testing.T) {
	t.Parallel()
	for warning, f := range map[string]*front{
		"not in trusted_proxies": startFront(t, (*front).nginx, example(t, "nginx.conf"), "TICKHOLD_TRUSTED_PROXIES=10.0.0.1"),
		"set public.url":         startFront(t, (*front).nginx, hostRewritingSite(t)),
	} {
		for range 3 {
			f.call("127.0.0.2", "GET /games", "", "")
		}
		if count := strings.Count(f.server.said(), warning); count != 1 {
			t.Errorf("%q is logged %d times", warning, count)
		}
	}
}
