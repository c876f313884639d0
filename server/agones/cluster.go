package agones

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"time"
)

const serviceAccount = "/var/run/secrets/kubernetes.io/serviceaccount/"

// Cluster says how to reach Kubernetes' API. The zero value is the pod's own cluster,
// service account and namespace.
type Cluster struct {
	// URL is the API server's. Client carries the credentials, if it needs any.
	URL    string
	Client *http.Client
	// Namespace is the Fleet's. With a URL, the default is "default".
	Namespace string

	tokenFile string
}

func (c Cluster) withDefaults() (Cluster, error) {
	if c.URL != "" {
		c.Client, c.Namespace = cmp.Or(c.Client, http.DefaultClient), cmp.Or(c.Namespace, "default")
		return c, nil
	}
	host, authorities := os.Getenv("KUBERNETES_SERVICE_HOST"), x509.NewCertPool()
	if host == "" {
		return c, errors.New("this is not a pod, since KUBERNETES_SERVICE_HOST is not set: give Cluster a URL")
	}
	authority, err := os.ReadFile(serviceAccount + "ca.crt")
	if err != nil {
		return c, err
	}
	authorities.AppendCertsFromPEM(authority)
	namespace, err := os.ReadFile(serviceAccount + "namespace")
	return Cluster{
		URL: "https://" + net.JoinHostPort(host, os.Getenv("KUBERNETES_SERVICE_PORT")), Namespace: cmp.Or(c.Namespace, string(namespace)),
		Client:    &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: authorities}, ForceAttemptHTTP2: true}},
		tokenFile: serviceAccount + "token",
	}, err
}

// call reads or creates a resource in the namespace.
func (c Cluster) call(ctx context.Context, method, group, resource string, body []byte, reply any) (err error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	url := fmt.Sprintf("%s/apis/%s/v1/namespaces/%s/%s", strings.TrimSuffix(c.URL, "/"), group, c.Namespace, resource)
	var token []byte
	if c.tokenFile != "" {
		// Each time, since the kubelet renews it.
		if token, err = os.ReadFile(c.tokenFile); err != nil {
			return err
		}
	}
	text, err := send(ctx, c.Client, method, url, string(bytes.TrimSpace(token)), body)
	if err != nil {
		return err
	}
	defer text.Close()
	return json.NewDecoder(text).Decode(reply)
}

// clusterMeta and clusterStatus are what we read of a GameServer, and of the reply to an
// allocation, as Kubernetes encodes them.
type clusterMeta struct {
	Name              string
	Annotations       map[string]string
	DeletionTimestamp time.Time
}

type clusterStatus struct {
	State, Address, GameServerName string
	Addresses                      []struct{ Type, Address string }
	Ports                          []struct {
		Name string
		Port int
	}
	Lists    map[string]struct{ Values []string }
	Metadata clusterMeta
}

type clusterGameServer struct {
	Metadata clusterMeta
	Status   clusterStatus
}

// allocationBody is docs/deploy/allocation.yaml.
func allocationBody(fleet, value string) []byte {
	quoted := func(text string) []byte {
		out, _ := json.Marshal(text) // A string cannot fail.
		return out
	}
	room := fmt.Sprintf(`"matchLabels": {"agones.dev/fleet": %s},
		"counters": {"matches": {"minAvailable": 1}}, "lists": {"matches": {"minAvailable": 1}}`, quoted(fleet))
	return fmt.Appendf(nil, `{"apiVersion": "allocation.agones.dev/v1", "kind": "GameServerAllocation", "spec": {
		"scheduling": "Packed", "priorities": [{"type": "Counter", "key": "matches", "order": "Ascending"}],
		"selectors": [
			{"gameServerState": "Allocated", "matchExpressions": [{"key": %q, "operator": "DoesNotExist"}], %s},
			{"gameServerState": "Ready", %[2]s}],
		"counters": {"matches": {"action": "Increment", "amount": 1}}, "lists": {"matches": {"addValues": [%s]}}}}`,
		retiredLabel, room, quoted(value))
}
