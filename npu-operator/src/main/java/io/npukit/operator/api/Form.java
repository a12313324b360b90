package io.npukit.operator.api;

import java.util.regex.Pattern;

/** What a text in a resource may look like. The CRDs have the same lengths and patterns. */
enum Form {
  POOL_NAME(
      63,
      Form.DOMAIN,
      "a pool's name",
      "Use lower-case letters, digits, '-' and '.', with a letter or digit at each end."),
  WORD(63, "([A-Za-z0-9][A-Za-z0-9._-]*)?", "one word", "Use letters, digits, '.', '_' and '-'."),
  ARCH(5, "(amd64|arm64)?", "an architecture", "Write amd64 or arm64."),
  KERNEL(128, "[!-~]*", "a kernel's release", "Copy it from uname -r."),
  SHA256(64, "[0-9a-fA-F]{64}", "64 hexadecimal digits", "Copy it from sha256sum."),
  PATH(
      1024, "(?!(?s:.*)[.][.])/[^\\x00-\\x1f]+", "an absolute path", "Start at / and use no '..'."),
  URL(
      2048,
      "(https?://[\\[\\]A-Za-z0-9.:_{}-]+([/?#][!-~]*)?)?",
      "a plain http or https URL",
      "Write it without spaces, a user name or a password."),
  IMAGE(512, "([A-Za-z0-9][A-Za-z0-9._/:@-]*)?", "an image", "Write it as name:tag."),
  IMAGE_TEMPLATE(512, "([A-Za-z0-9{][A-Za-z0-9._/:@{}-]*)?", "an image", "Write it as name:tag."),
  MIRROR(
      512,
      "[A-Za-z0-9]([A-Za-z0-9._/:-]*[A-Za-z0-9])?",
      "the start of an image's reference",
      "Write it without a scheme, and with no slash at the end."),
  LABEL_KEY(
      317,
      "(?![^/]{254})(" + Form.DOMAIN + "/)?[A-Za-z0-9]([A-Za-z0-9._-]{0,61}[A-Za-z0-9])?",
      "a label's name",
      "Write one such as example.com/pool."),
  LABEL_VALUE(
      63,
      "([A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?)?",
      "a label's value",
      "Use letters, digits, '.', '_' and '-', with a letter or digit at each end."),
  FLAG(1024, "--?[A-Za-z][A-Za-z0-9-]*(=[^\\x00-\\x1f]*)?", "one flag", "Write -name=value."),
  SHARE(
      9,
      "[1-9][0-9]{0,8}|([1-9][0-9]?|100)%",
      "a number of nodes",
      "Write a number from 1 up, or a share from 1% to 100%."),
  SERVICE(128, "[A-Za-z0-9][A-Za-z0-9._@-]*", "a service's name", "Write one such as containerd."),
  NAMESPACE(
      63,
      "([a-z0-9]([a-z0-9-]*[a-z0-9])?)?",
      "a namespace's name",
      "Use lower-case letters, digits and '-'."),
  SECRET(
      253,
      "[a-z0-9]([a-z0-9.-]*[a-z0-9])?",
      "a Secret's name",
      "Use lower-case letters, digits, '-' and '.'."),
  RESOURCE(
      317,
      "[a-z0-9][a-z0-9.-]*/[A-Za-z0-9][A-Za-z0-9._-]*",
      "an extended resource's name",
      "Write one such as example.com/npu."),
  DAY(3, "Mon|Tue|Wed|Thu|Fri|Sat|Sun", "a day", "Write Mon, Tue, Wed, Thu, Fri, Sat or Sun."),
  TIME(5, "([01][0-9]|2[0-3]):[0-5][0-9]", "a time of day", "Write it as \"02:30\".");

  private static final String DOMAIN =
      "[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*";

  private final int maxLength;
  private final Pattern pattern;
  private final String noun;
  private final String remedy;

  Form(int maxLength, String pattern, String noun, String remedy) {
    this.maxLength = maxLength;
    this.pattern = Pattern.compile(pattern);
    this.noun = noun;
    this.remedy = remedy;
  }

  boolean fits(String text) {
    return !isTooLong(text) && pattern.matcher(text).matches();
  }

  /** Says what is wrong with a text that does not fit, without quoting what may be a secret. */
  String complaint(String text) {
    return isTooLong(text)
        ? "is not %s: it has over %d characters. %s".formatted(noun, maxLength, remedy)
        : "is %s %s. %s".formatted(text.isEmpty() ? "empty, but must be" : "not", noun, remedy);
  }

  private boolean isTooLong(String text) {
    return text.codePointCount(0, text.length()) > maxLength;
  }
}
