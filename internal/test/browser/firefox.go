package browser

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// With no names resolved, it can reach loopback only.
const firefoxPreferences = `
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("browser.aboutwelcome.enabled", false);
user_pref("browser.startup.homepage_override.mstone", "ignore");
user_pref("termsofuse.bypassNotification", true);
user_pref("layout.frame_rate", 20);
`

// FindFirefox is Find for Firefox.
func FindFirefox(t testing.TB) string {
	t.Helper()
	return find(t, "firefox-esr", "firefox")
}

// Firefox opens a URL in a headless Firefox, which ends with the test. Nothing drives it, so
// the page must play by itself, and report to the test's server.
func Firefox(t testing.TB, url string) {
	t.Helper()
	path, profile := FindFirefox(t), t.TempDir()
	if err := os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxPreferences), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	cmd := exec.CommandContext(ctx, path, "--headless", "--no-remote", "--window-size=480,400", "--profile", profile, url)
	// Its children inherit stderr, so Wait also waits until none writes to the profile.
	var stderr bytes.Buffer
	cmd.Env, cmd.Stderr, cmd.WaitDelay = append(os.Environ(), "HOME="+profile), &stderr, 3*time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	t.Cleanup(func() {
		if stop(); cmd.Wait() != nil && t.Failed() {
			t.Logf("%s:\n%s", path, stderr.Bytes())
		}
	})
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
}
