package io.npukit.crypto;

import java.util.regex.Pattern;

/**
 * Names a secret that the vault keeps as {@code /etc/mindx-dl/<component>/<name>.sealed}, with a
 * backup beside it. Each part is 1 to 63 lower-case letters, digits and hyphens and starts with no
 * hyphen; anything else is an {@link IllegalArgumentException}.
 *
 * @param component the folder, such as {@code device-plugin}
 * @param name the file, such as {@code kubeconfig}
 */
public record SealedFile(String component, String name) {
  private static final Pattern PART = Pattern.compile("[a-z0-9][a-z0-9-]{0,62}");

  public SealedFile {
    if (!isValidPart(component) || !isValidPart(name)) {
      throw new IllegalArgumentException(
          "A sealed file's component and name are each 1 to 63 lower-case letters, digits and hyphens, and start with no hyphen");
    }
  }

  /** Returns {@code <component>/<name>}, for which the file's bytes are sealed. */
  public Purpose purpose() {
    return new Purpose(component + "/" + name);
  }

  static boolean isValidPart(String part) {
    return PART.matcher(part).matches();
  }
}
