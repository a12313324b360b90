package io.npukit.operator.agent.packages;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Set;

/** Opens a URL. A password, a query and a redirect's target may be secret, and are never shown. */
final class Download {
  private static final int CONNECT_MILLIS = 30_000;
  private static final int READ_MILLIS = 60_000;
  private static final int MOST_REDIRECTS = 5;
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

  private Download() {}

  /** Returns the server and the file's name, which is all that a message may show. */
  static String show(String url) {
    try {
      URI uri = parse(url);
      String port = uri.getPort() < 0 ? "" : ":" + uri.getPort();
      String file = uri.getRawPath().replaceFirst(";.*", "").replaceFirst("^/.*/", "/.../");
      return uri.getScheme() + "://" + uri.getHost() + port + file;
    } catch (BlockedException e) {
      return "the package's URL";
    }
  }

  /**
   * What a server sends.
   *
   * @param length as it was announced; negative if it was not
   */
  record Body(InputStream content, long length) {}

  /** Returns the body, unless the server says that it is longer than the limit. */
  static Body open(String url, long limit) throws BlockedException {
    URI uri = parse(url);
    try {
      for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
        HttpURLConnection connection = connect(uri);
        int status = connection.getResponseCode();
        long length = connection.getContentLengthLong();
        if (status == HttpURLConnection.HTTP_OK && length <= limit) {
          return new Body(connection.getInputStream(), length);
        }
        String location = connection.getHeaderField("Location");
        connection.disconnect();
        if (status == HttpURLConnection.HTTP_OK) {
          throw Transfer.tooLarge(show(url), limit);
        } else if (!REDIRECTS.contains(status) || location == null) {
          throw failed(url, "the server answered with status " + status);
        }
        uri = parse(uri.resolve(location).toString());
      }
      throw failed(url, "it redirects more than " + MOST_REDIRECTS + " times");
    } catch (BlockedException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw failed(url, e);
    }
  }

  /** Names the kind of failure alone, since the JDK's messages may have the whole URL. */
  static BlockedException failed(String url, Exception cause) {
    return failed(url, cause.getClass().getSimpleName());
  }

  static BlockedException failed(String url, String cause) {
    return new BlockedException(
        "DownloadFailed",
        "Cannot download %s: %s. Check the URL, and that the node reaches and trusts its server."
            .formatted(show(url), cause));
  }

  private static HttpURLConnection connect(URI uri) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
    connection.setConnectTimeout(CONNECT_MILLIS);
    connection.setReadTimeout(READ_MILLIS);
    connection.setInstanceFollowRedirects(false);
    connection.setRequestProperty("Accept", "*/*");
    return connection;
  }

  private static URI parse(String url) throws BlockedException {
    try {
      URI uri = new URI(url);
      if (uri.getHost() != null && String.valueOf(uri.getScheme()).matches("(?i)https?")) {
        return uri;
      }
    } catch (URISyntaxException e) {
      // Its message has the URL.
    }
    throw new BlockedException(
        "BadSource",
        "The package's URL, or where it redirects, is no http or https URL with a host."
            + " Correct it, and percent-encode special characters.");
  }
}
