package io.npukit.kube;

import com.google.gson.JsonObject;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.slf4j.LoggerFactory;

/**
 * A client of the API server that follows changes to its credentials. Thread-safe.
 *
 * <p>A request blocks, makes one attempt and has 15 seconds for it; retry with a {@link Backoff}.
 * The one exception is a request whose credentials were refused: if there are new ones, it is sent
 * again with those. An answer may have 4 MiB and 200 levels of nesting.
 *
 * <p>A server that is starting forbids everything. So for five seconds after an outage, a 403 is
 * reported as a 503, which is worth retrying.
 *
 * <p>Paths are as {@link #path} and {@link #query} give them. Any other text gets an {@link
 * IllegalArgumentException}.
 */
public final class KubeClient implements AutoCloseable {
  private final Timing timing;
  private final LoginKeeper logins;
  private final Session session;
  private final Worker checker;
  private final Set<Watch> watches = new HashSet<>();

  private KubeClient(Credentials credentials, Timing timing) {
    this.timing = timing;
    this.logins = new LoginKeeper(credentials, timing.clock());
    this.session = new Session(logins, timing);
    this.checker = new Worker("kube-credentials", this::checkPeriodically);
  }

  /** Returns a client at once. The first request loads the HTTP and TLS code, and connects. */
  public static KubeClient connect(Credentials credentials) {
    return connect(credentials, Timing.standard());
  }

  static KubeClient connect(Credentials credentials, Timing timing) {
    KubeClient client = new KubeClient(credentials, timing);
    client.checker.start();
    return client;
  }

  /**
   * Joins segments to a path such as {@code /api/v1/nodes/a}. Each stays one segment.
   *
   * @throws IllegalArgumentException for a segment that is empty, {@code .} or {@code ..}, or has a
   *     slash; no object has such a name, and the API server splits even at an encoded slash
   */
  public static String path(String... segments) {
    StringBuilder path = new StringBuilder();
    for (String segment : segments) {
      if (segment.contains("/") || List.of("", ".", "..").contains(segment)) {
        throw new IllegalArgumentException(
            "\"%s\" cannot be a name in Kubernetes".formatted(Names.printable(segment)));
      }
      path.append('/').append(Request.encode(segment));
    }
    return path.isEmpty() ? "/" : path.toString();
  }

  /** Returns a query to append to a path, such as {@code ?fieldSelector=spec.nodeName%3Da}. */
  public static String query(Map<String, String> parameters) {
    return Request.query(parameters);
  }

  /** Returns when the first of the present token and client certificates ends, if any does. */
  public Optional<Instant> credentialsExpiry() {
    return logins.current().validities().stream().map(Validity::end).findFirst();
  }

  /** Reads an object or a list. */
  public JsonObject get(String path) throws KubeException {
    return session.fetch(Request.get(path));
  }

  /**
   * Reads a whole collection page by page, and keeps only what {@code trim} makes of each object.
   *
   * @param path a collection, with at most a {@code fieldSelector} and a {@code labelSelector}
   */
  public List<JsonObject> list(String path, UnaryOperator<JsonObject> trim) throws KubeException {
    return new Lister(session, timing.deadline(), new WatchControl(timing.refreshGap()), trim)
        .listInPagesThatFit(Request.get(path))
        .objects();
  }

  /** Creates an object in the collection at {@code path}, and returns it as stored. */
  public JsonObject create(String path, JsonObject body) throws KubeException {
    return session.fetch(new Request("POST", path, Optional.of(body)));
  }

  /**
   * Replaces the object at {@code path}, and returns it as stored. If the body has a {@code
   * metadata.resourceVersion} that is no longer the object's, the status is 409.
   */
  public JsonObject replace(String path, JsonObject body) throws KubeException {
    return session.fetch(new Request("PUT", path, Optional.of(body)));
  }

  /**
   * Applies a JSON merge patch, and returns the whole object. Keys that the patch does not name
   * stay as they are, and a JSON null removes one.
   */
  public JsonObject mergePatch(String path, JsonObject patch) throws KubeException {
    return session.fetch(new Request("PATCH", path, Optional.of(patch)));
  }

  /**
   * Deletes the object at {@code path}, and has its dependents deleted in the background.
   *
   * @param uid the object's {@code metadata.uid}. If another has taken its name, the status is 409.
   */
  public void delete(String path, String uid) throws KubeException {
    JsonObject preconditions = new JsonObject();
    preconditions.addProperty("uid", uid);
    JsonObject options = new JsonObject();
    options.add("preconditions", preconditions);
    options.addProperty("propagationPolicy", "Background");
    session.fetch(new Request("DELETE", path, Optional.of(options)));
  }

  /**
   * Follows a collection on a thread of its own, through every failure, until the watch or this
   * client is closed. Returns at once.
   *
   * @param path a collection, with at most a {@code fieldSelector} and a {@code labelSelector}
   * @throws IllegalStateException if this client is closed
   */
  public Watch watch(String path, Watch.Listener listener) {
    return start(Request.get(path), Optional.empty(), listener);
  }

  /**
   * Like {@link #watch}, but while watching is forbidden it lists every {@code pollPeriod}, give or
   * take a tenth, and tries the watch again every ten minutes and with new credentials.
   *
   * @throws IllegalArgumentException unless 1 ms &le; pollPeriod &le; 1 day
   * @throws IllegalStateException if this client is closed
   */
  public Watch follow(String path, Duration pollPeriod, Watch.Listener listener) {
    Polling polling = new Polling(pollPeriod, Optional.empty());
    return start(Request.get(path), Optional.of(polling), listener);
  }

  /**
   * Like {@link #follow} for one object, which need not exist: a list has that object or none.
   * While listing or watching is forbidden, it polls with a GET of the object.
   *
   * @param collectionPath a collection, without a query
   * @throws IllegalArgumentException for a query, a name that {@link #path} refuses, or a period
   *     that {@link #follow} refuses
   * @throws IllegalStateException if this client is closed
   */
  public Watch followOne(
      String collectionPath, String name, Duration pollPeriod, Watch.Listener listener) {
    if (collectionPath.contains("?")) {
      throw new IllegalArgumentException(
          "Expected a collection without a query, got " + Names.printable(collectionPath));
    }
    Polling polling =
        new Polling(pollPeriod, Optional.of(Request.get(collectionPath + path(name))));
    String selector = "metadata.name=" + name.replaceAll("[\\\\,=]", "\\\\$0");
    Request collection = Request.get(collectionPath).with(Map.of("fieldSelector", selector));
    return start(collection, Optional.of(polling), listener);
  }

  private Watch start(Request collection, Optional<Polling> fallback, Watch.Listener listener) {
    Watch watch = new Watch(new WatchLoop(session, timing, collection, fallback, listener));
    synchronized (watches) {
      if (checker.isStopping()) {
        throw new IllegalStateException("The client is closed.");
      }
      watches.removeIf(Watch::isClosed);
      watches.add(watch);
      watch.start();
    }
    return watch;
  }

  /** Ends all watches and running requests, without waiting. Closing again does nothing. */
  @Override
  public void close() {
    synchronized (watches) {
      checker.askToStop();
      watches.forEach(Watch::stop);
      watches.clear();
    }
    session.close();
  }

  Timing timing() {
    return timing;
  }

  void checkCredentials() {
    logins.check();
    session.retireIfOutdated();
  }

  private void checkPeriodically() {
    // Only the expiry is looked at now: the files were read a moment ago.
    logins.warnOfExpiry();
    while (checker.pause(timing.credentialCheck())) {
      try {
        checkCredentials();
      } catch (RuntimeException e) {
        LoggerFactory.getLogger(KubeClient.class).error("Cannot check the credentials", e);
      }
    }
  }
}
