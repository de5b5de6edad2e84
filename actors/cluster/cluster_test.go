package cluster

import "testing"

func TestALoopbackNodeNeedsALoopbackEtcd(t *testing.T) {
	for etcd, local := range map[string]bool{
		"127.0.0.1:2379": true, "http://LocalHost:2379/": true, "https://[::1]:2379": true, "unix:///etcd.sock": true,
		"192.0.2.1:2379": false, "https://etcd.example:2379": false, "localhost.example:2379": false,
	} {
		for address, want := range map[string]bool{"127.0.0.1:7456": local, "localhost:7456": local, "192.0.2.2:7456": true} {
			config := Config{Address: address, Etcd: []string{"127.0.0.1:2379", etcd}}
			if err := config.checkAddress(); (err == nil) != want {
				t.Errorf("%s with etcd at %s: %v", address, etcd, err)
			}
		}
	}
}
