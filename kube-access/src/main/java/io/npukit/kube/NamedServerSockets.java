package io.npukit.kube;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.List;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;

/** Puts TLS on connected sockets, and asks for {@code tls-server-name} by SNI. */
final class NamedServerSockets extends SSLSocketFactory {
  private final SSLSocketFactory plain;
  private final String name;

  NamedServerSockets(SSLSocketFactory plain, String name) {
    this.plain = plain;
    this.name = name;
  }

  @Override
  public Socket createSocket(Socket connected, String host, int port, boolean autoClose)
      throws IOException {
    List<SNIServerName> names = serverNames();
    SSLSocket socket = (SSLSocket) plain.createSocket(connected, name, port, autoClose);
    // Left to itself, the JDK sends no name that lacks a dot, such as "kubernetes".
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setServerNames(names);
    socket.setSSLParameters(parameters);
    return socket;
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    throw notLayered();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress from, int fromPort)
      throws IOException {
    throw notLayered();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    throw notLayered();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress from, int fromPort)
      throws IOException {
    throw notLayered();
  }

  @Override
  public String[] getDefaultCipherSuites() {
    return plain.getDefaultCipherSuites();
  }

  @Override
  public String[] getSupportedCipherSuites() {
    return plain.getSupportedCipherSuites();
  }

  private List<SNIServerName> serverNames() throws SSLException {
    boolean isAddress = name.contains(":") || name.matches("[0-9.]+");
    try {
      return isAddress ? List.of() : List.of(new SNIHostName(name.replaceFirst("\\.$", "")));
    } catch (IllegalArgumentException e) {
      throw new SSLException("tls-server-name is not a host name", e);
    }
  }

  private static SocketException notLayered() {
    return new SocketException("These sockets only go on top of connected ones.");
  }
}
