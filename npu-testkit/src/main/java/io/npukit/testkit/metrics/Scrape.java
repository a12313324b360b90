package io.npukit.testkit.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/** One page of Prometheus's text format, without timestamps. Immutable. */
public record Scrape(List<Series> series) {
  private static final int PATIENCE_MILLIS = 60_000;
  private static final Pattern LINE = Pattern.compile("(\\w+)(?:\\{(.*)})? (\\S+)");
  private static final Pattern LABEL = Pattern.compile("(\\w+)=\"((?:[^\"\\\\]|\\\\.)*+)\",?");

  /** One line. */
  public record Series(String name, Map<String, String> labels, double value) {}

  public Scrape {
    series = List.copyOf(series);
  }

  /** Fetches {@code /metrics} from a port on loopback, and fails unless the status is 200. */
  public static Scrape of(int port) throws IOException {
    return parse(new String(fetch(port, true), UTF_8));
  }

  /** Returns the page's bytes, unpacked. Connections are kept for the next call. */
  public static byte[] fetch(int port, boolean gzip) throws IOException {
    URI address = URI.create("http://127.0.0.1:" + port + "/metrics");
    HttpURLConnection http = (HttpURLConnection) address.toURL().openConnection(Proxy.NO_PROXY);
    http.setReadTimeout(PATIENCE_MILLIS);
    http.setRequestProperty("Accept-Encoding", gzip ? "gzip" : "identity");
    try (InputStream body = http.getInputStream()) {
      if (!"gzip".equals(http.getContentEncoding())) {
        return body.readAllBytes();
      }
      try (InputStream unpacked = new GZIPInputStream(body, 8192)) {
        return unpacked.readAllBytes();
      }
    }
  }

  /**
   * Reads a page.
   *
   * @throws IllegalArgumentException for a line that is malformed, or that repeats a series or type
   */
  public static Scrape parse(String text) {
    List<Series> all = new ArrayList<>();
    Set<Object> seen = new HashSet<>();
    for (String line : text.lines().toList()) {
      Object key = line;
      if (!line.startsWith("#")) {
        Series series = parseLine(line);
        all.add(series);
        key = List.of(series.name(), series.labels());
      }
      if (!seen.add(key)) {
        throw new IllegalArgumentException("The page repeats " + line);
      }
    }
    return new Scrape(all);
  }

  private static Series parseLine(String line) {
    Matcher parts = LINE.matcher(line);
    if (!parts.matches()) {
      throw new IllegalArgumentException("The page has the bad line " + line);
    }
    Map<String, String> labels = new TreeMap<>();
    Matcher label = LABEL.matcher(parts.group(2) == null ? "" : parts.group(2));
    while (label.find()) {
      labels.put(label.group(1), label.group(2).translateEscapes());
    }
    return new Series(parts.group(1), labels, Double.parseDouble(parts.group(3)));
  }

  /** Returns a metric's series that have these labels, given as names and values in turn. */
  public List<Series> find(String name, String... labels) {
    Map<String, String> wanted = new TreeMap<>();
    for (int i = 0; i < labels.length; i += 2) {
      wanted.put(labels[i], labels[i + 1]);
    }
    return series.stream()
        .filter(
            it -> it.name().equals(name) && it.labels().entrySet().containsAll(wanted.entrySet()))
        .toList();
  }

  /** Returns the values of what {@link #find} gives. */
  public List<Double> values(String name, String... labels) {
    return find(name, labels).stream().map(Series::value).toList();
  }
}
