package vez

import (
	"fmt"
	"os/exec"
)

// findBinary gives the caller's choice of the vez command, or else the one on the PATH.
func findBinary(given string) (string, error) {
	if given == "" {
		given = "vez"
	}
	path, err := exec.LookPath(given)
	if err != nil {
		return "", fmt.Errorf("vez: %w. Install the command with `cargo install --locked --path crates/vez` "+
			"in Vez's source, or give the path of a copy as Binary", err)
	}
	return path, nil
}
