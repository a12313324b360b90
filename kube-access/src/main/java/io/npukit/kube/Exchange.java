package io.npukit.kube;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLException;
import okhttp3.Call;
import okhttp3.Response;
import okio.BufferedSource;
import org.jspecify.annotations.Nullable;

/** One request and its answer. One thread uses it; any thread may {@link #cancel} it. */
final class Exchange implements AutoCloseable {
  // Holds the largest object that the server stores. A tree takes many times as much of the heap.
  static final int MAX_BYTES = 4 << 20;
  private static final int MAX_REFUSAL_BYTES = 64 << 10;
  private static final long MAX_RETRY_AFTER_SECONDS = 600;

  private final Request request;
  private final Login login;
  private final Transport transport;
  private final InstantSource clock;
  private final Call call;
  private @Nullable Response response;
  private boolean credentialsInDoubt;
  private boolean harmlessToRepeat;

  Exchange(Request request, Login login, Transport transport, Duration limit, InstantSource clock)
      throws KubeException {
    this.request = request;
    this.login = login;
    this.transport = transport;
    this.clock = clock;
    this.call = transport.newCall(request, login.token(), limit);
  }

  /** Sends the request, and returns when a successful answer has begun. */
  void send() throws KubeException {
    Response answer;
    try {
      answer = call.execute();
    } catch (IOException e) {
      credentialsInDoubt = e instanceof SSLException;
      harmlessToRepeat = request.body().isEmpty();
      throw broken(e);
    } catch (RuntimeException e) {
      // OkHttp throws these for some headers, such as a Retry-After that is no int.
      throw broken(new IOException("The answer cannot be read: " + e.getClass().getName()));
    }
    response = answer;
    if (!answer.isSuccessful()) {
      credentialsInDoubt = answer.code() == 401;
      harmlessToRepeat = true;
      throw refusal(answer.code(), explanation(answer), retryAfter(answer));
    }
  }

  /** Reads the whole answer. */
  JsonObject readObject() throws KubeException {
    BufferedSource body = body();
    try {
      if (body.request(MAX_BYTES + 1L)) {
        throw tooLarge();
      }
      return parse(body.readByteArray());
    } catch (IOException e) {
      throw broken(e);
    }
  }

  /** Reads the answer to a list request, and trims each object as it arrives. */
  Page readPage(UnaryOperator<JsonObject> trim) throws KubeException {
    MeteredInput input = new MeteredInput(body().inputStream());
    try {
      return Page.read(input, trim);
    } catch (IOException e) {
      IOException cause = input.failure().orElse(e);
      boolean inTransit = input.failure().isPresent() && !(cause instanceof MeteredInput.Excess);
      throw inTransit ? broken(cause) : unreadable(cause);
    }
  }

  /** Makes each later read of the answer fail if nothing comes for so long; zero is no limit. */
  void limitSilence(Duration limit) {
    body().timeout().timeout(limit.toNanos(), TimeUnit.NANOSECONDS);
  }

  /** Reads the next line of a watch; empty at its orderly end. */
  Optional<JsonObject> readLine() throws KubeException {
    BufferedSource body = body();
    try {
      while (!body.exhausted()) {
        long end = body.indexOf((byte) '\n', 0, MAX_BYTES + 1L);
        if (end < 0) {
          throw body.getBuffer().size() > MAX_BYTES
              ? tooLarge()
              : new IOException("The answer ended within a line");
        }
        byte[] line = body.readByteArray(end + 1);
        if (end > 1) {
          return Optional.of(parse(line));
        }
      }
      return Optional.empty();
    } catch (IOException e) {
      throw broken(e);
    }
  }

  /** Words a refusal, be it the answer's status or an error within a watch. */
  KubeException refusal(int status, String explanation, Optional<Duration> retryAfter) {
    String hint = "";
    if (status == 401) {
      hint =
          login
              .expiredAt(clock.instant())
              .orElse("The server does not accept the credentials in " + login.source() + ".");
    } else if (status / 100 == 3) {
      hint = "Redirects are not followed; give the API server's own address.";
    }
    String quoted = explanation.isEmpty() ? "" : " (" + login.quote(explanation) + ")";
    return KubeException.refused(
        "%s got status %d%s. %s".formatted(this, status, quoted, hint).strip(), status, retryAfter);
  }

  /** Tells whether {@link #send} failed with a 401 or in TLS. */
  boolean putsCredentialsInDoubt() {
    return credentialsInDoubt;
  }

  /** Tells whether the failed {@link #send} surely changed nothing on the server. */
  boolean isHarmlessToRepeat() {
    return harmlessToRepeat;
  }

  boolean isWatch() {
    return request.path().matches(".*[?&]watch=true(&.*)?");
  }

  Login login() {
    return login;
  }

  Transport transport() {
    return transport;
  }

  void cancel() {
    call.cancel();
  }

  @Override
  public void close() {
    if (response != null) {
      response.close();
    }
    transport.callEnded();
  }

  @Override
  public String toString() {
    return request + " at " + login.endpoint().server();
  }

  private BufferedSource body() {
    if (response == null) {
      throw new IllegalStateException(this + " has not been sent");
    }
    return response.body().source();
  }

  private JsonObject parse(byte[] content) throws KubeException {
    try {
      return Json.parse(content);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private KubeException unreadable(IOException why) {
    return KubeException.lasting(
        "Cannot read the answer to %s: %s. Check that this is an API server."
            .formatted(this, why.getMessage()));
  }

  private KubeException tooLarge() {
    return KubeException.lasting(
        "The answer to %s is over 4 MiB. Ask for less, with a selector or a limit."
            .formatted(this));
  }

  /** Leaves the cause out, since it may quote what the peer sent. */
  private KubeException broken(IOException cause) {
    if (cause instanceof KubeException worded) {
      return worded;
    }
    String what =
        cause instanceof InterruptedIOException ? "no answer in time" : login.quote("" + cause);
    String hint = login.expiredAt(clock.instant()).orElse("");
    return KubeException.passing("%s failed: %s. %s".formatted(this, what, hint).strip());
  }

  private static String explanation(Response answer) {
    try {
      byte[] start = answer.peekBody(MAX_REFUSAL_BYTES).bytes();
      return Json.text(Json.parse(start), "message").orElse("");
    } catch (IOException e) {
      // A load balancer's error page, for one. The status has to do.
      return "";
    }
  }

  private Optional<Duration> retryAfter(Response answer) {
    String value = answer.header("Retry-After");
    return value == null ? Optional.empty() : waitOf(value);
  }

  /** Reads a wait that the server asks for, in seconds or as a date. */
  Optional<Duration> waitOf(String value) {
    try {
      long seconds =
          value.matches("[0-9]{1,18}")
              ? Long.parseLong(value)
              : Duration.between(
                      clock.instant(),
                      Instant.from(DateTimeFormatter.RFC_1123_DATE_TIME.parse(value)))
                  .toSeconds();
      return Optional.of(
          Duration.ofSeconds(Math.max(0, Math.min(seconds, MAX_RETRY_AFTER_SECONDS))));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }
}
