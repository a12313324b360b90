package io.npukit.crypto;

import java.util.regex.Pattern;

/**
 * What a secret is sealed for. Sealed bytes open only for the same purpose. It is stored readable.
 *
 * @param name 1 to 255 ASCII letters, digits, dots, hyphens, underscores and slashes, such as
 *     {@code device-plugin/kubeconfig}; anything else is an {@link IllegalArgumentException}
 */
public record Purpose(String name) {
  private static final Pattern FORM = Pattern.compile("[A-Za-z0-9._/-]{1,255}");

  public Purpose {
    if (!isValid(name)) {
      throw new IllegalArgumentException(
          "A purpose is 1 to 255 ASCII letters, digits and the characters . _ - /");
    }
  }

  static boolean isValid(String name) {
    return FORM.matcher(name).matches();
  }
}
