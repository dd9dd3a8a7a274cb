import CSyncCurl
import Glibc
import SyncCore

/// A libcurl easy handle, reused from one transfer to the next.
final class EasyHandle {
  struct Settings {
    let userAgent: String
    let caBundle: String?
    let caFolder: String?
    let mayUseProxy: Bool

    /// libcurl reads the proxy variables itself, but leaves those for certificates to the program.
    init(userAgent: String, environment: Environment) {
      self.userAgent = userAgent
      caBundle = environment["CURL_CA_BUNDLE"] ?? environment["SSL_CERT_FILE"]
      caFolder = environment["SSL_CERT_DIR"]
      mayUseProxy = ["http_proxy", "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"].contains {
        environment[$0] != nil
      }
    }
  }

  let pointer = curl_easy_init()
  private(set) var transfer: Transfer?
  private var headerList: UnsafeMutablePointer<curl_slist>?
  /// The options that seldom differ from one transfer to the next.
  private var options = (decodes: false, isSecure: false, milliseconds: -1)
  private let parsed = curl_url()
  /// What `parsed` holds.
  private var parsedURL: WebURL?
  private let errorText = UnsafeMutablePointer<CChar>.allocate(capacity: Int(CURL_ERROR_SIZE))

  init(settings: Settings, share: UnsafeMutableRawPointer?) {
    sync_allow_only_http(pointer)
    sync_never_wait_for_resolver(pointer)
    sync_set_long(pointer, CURLOPT_NOSIGNAL, 1)
    sync_set_long(pointer, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1)
    sync_set_text(pointer, CURLOPT_USERAGENT, settings.userAgent)
    sync_set_pointer(pointer, CURLOPT_SHARE, share)
    sync_set_pointer(pointer, CURLOPT_ERRORBUFFER, errorText)
    // This spares each request a search of the environment.
    if !settings.mayUseProxy { sync_set_text(pointer, CURLOPT_PROXY, "") }
    if let bundle = settings.caBundle { sync_set_text(pointer, CURLOPT_CAINFO, bundle) }
    // Debian sets both a bundle and a folder, and with both libcurl parses the bundle for every connection.
    if let folder = settings.caFolder {
      sync_set_text(pointer, CURLOPT_CAPATH, folder)
    } else if settings.caBundle != nil || sync_default_ca_bundle(pointer) != nil {
      sync_set_text(pointer, CURLOPT_CAPATH, nil)
    }
    installCallbacks()
  }

  deinit {
    curl_easy_cleanup(pointer)
    curl_slist_free_all(headerList)
    curl_url_cleanup(parsed)
    errorText.deallocate()
  }

  func prepare(for transfer: Transfer) {
    self.transfer = transfer
    let request = transfer.request
    curl_slist_free_all(headerList)
    headerList = nil
    request.headers.forEachLine { field in
      guard let colon = field.firstIndex(of: UInt8(ascii: ":")) else { return }
      // To libcurl, "Name:" removes a header and "Name;" sends it empty.
      withUnsafeTemporaryAllocation(of: UInt8.self, capacity: field.count + 2) { line in
        line.initialize(repeating: 0)
        _ = line.update(fromContentsOf: field[...colon])
        if colon + 1 == field.count { line[colon] = UInt8(ascii: ";") } else { line[colon + 1] = 32 }
        _ = line[(colon + 2)...].update(fromContentsOf: field[(colon + 1)...])
        headerList = line.withMemoryRebound(to: CChar.self) { curl_slist_append(headerList, $0.baseAddress) }
      }
    }
    errorText.pointee = 0
    aim(at: request.url)
    sync_set_pointer(pointer, CURLOPT_HTTPHEADER, headerList)
    sync_set_long(pointer, CURLOPT_VERBOSE, 0)
    // A whole-request limit, because a slow drip defeats a limit on speed.
    let milliseconds = request.stream == nil ? max(1, Int(clamping: min(request.timeout.seconds, 86400) * 1000)) : 0
    guard options != (transfer.decodes, request.url.isSecure, milliseconds) else { return }
    options = (transfer.decodes, request.url.isSecure, milliseconds)
    sync_set_text(pointer, CURLOPT_ACCEPT_ENCODING, transfer.decodes ? "gzip" : nil)
    sync_set_long(pointer, CURLOPT_HTTP_CONTENT_DECODING, transfer.decodes ? 1 : 0)
    // Waiting to multiplex halves HTTP/2's set-up, but would cost a plain HTTP origin a round trip.
    sync_set_long(pointer, CURLOPT_PIPEWAIT, request.url.isSecure ? 1 : 0)
    sync_set_long(pointer, CURLOPT_TIMEOUT_MS, milliseconds)
  }

  /// Parsing a URL is a tenth of what libcurl spends on a request, so between plain URLs of one origin only the path of
  /// the parsed form is changed. libcurl would alter the case of a percent escape there.
  private func aim(at url: WebURL) {
    sync_set_text(pointer, CURLOPT_URL, url.text)
    guard let length = url.plainOriginLength, !url.text.containsByte(where: { $0 == "%" }) else {
      return sync_set_pointer(pointer, CURLOPT_CURLU, nil)
    }
    let isSet =
      url.text.withCString { text in
        parsedURL?.plainOriginLength == length && parsedURL?.text.withCString { memcmp($0, text, length) } == 0
          ? curl_url_set(parsed, CURLUPART_PATH, text + length, 0) : curl_url_set(parsed, CURLUPART_URL, text, 0)
      } == CURLUE_OK
    parsedURL = isSet ? url : nil
    sync_set_pointer(pointer, CURLOPT_CURLU, isSet ? UnsafeMutableRawPointer(parsed) : nil)
  }

  func complete(_ transfer: Transfer, _ code: CURLcode) -> (any Error)? {
    self.transfer = nil
    let detail =
      code == CURLE_OK ? "" : String(cString: errorText).nonEmpty ?? String(cString: curl_easy_strerror(code))
    return transfer.error(code, detail: detail, wireSize: sync_downloaded_bytes(pointer))
  }

  private static func handle(_ context: UnsafeMutableRawPointer?) -> EasyHandle? {
    context.map { Unmanaged<EasyHandle>.fromOpaque($0).takeUnretainedValue() }
  }

  private func installCallbacks() {
    let header: sync_data_callback = { data, _, count, context in
      guard let handle = EasyHandle.handle(context), let transfer = handle.transfer,
        transfer.receive(
          headerLine: UnsafeRawBufferPointer(start: data, count: count), status: sync_status(handle.pointer))
      else { return 0 }
      // Tracing is the only way to see the compressed bytes; see `GzipTrailer`.
      if transfer.gzipTrailer != nil { sync_set_long(handle.pointer, CURLOPT_VERBOSE, 1) }
      return count
    }
    let body: sync_data_callback = { data, _, count, context in
      EasyHandle.handle(context)?.transfer?.receive(body: UnsafeRawBufferPointer(start: data, count: count)) == true
        ? count : 0
    }
    let open: curl_opensocket_callback = { context, _, target in
      guard let target, let offset = MemoryLayout<curl_sockaddr>.offset(of: \.addr),
        EasyHandle.handle(context)?.transfer?.admits(IPAddress(socketAddress: UnsafeRawPointer(target) + offset))
          == true
      else { return -1 }
      let descriptor = socket(
        target.pointee.family, target.pointee.socktype | Int32(SOCK_CLOEXEC.rawValue), target.pointee.protocol)
      // After a change of network, libcurl would go on using a dead HTTP/2 connection for a quarter of an hour.
      var milliseconds: UInt32 = 60_000
      setsockopt(descriptor, Int32(IPPROTO_TCP), TCP_USER_TIMEOUT, &milliseconds, 4)
      return descriptor
    }
    // A reused connection opens no socket, so the address is checked again before each request.
    let connected: curl_prereq_callback = { context, address, _, _, _ in
      guard let transfer = EasyHandle.handle(context)?.transfer,
        transfer.admits(address.flatMap { IPAddress(String(cString: $0)) })
      else { return CURL_PREREQFUNC_ABORT }
      transfer.wasSent = true
      return CURL_PREREQFUNC_OK
    }
    let trace: curl_debug_callback = { _, kind, data, count, context in
      if kind == CURLINFO_DATA_IN {
        EasyHandle.handle(context)?.transfer?.gzipTrailer?.add(UnsafeRawBufferPointer(start: data, count: count))
      }
      return 0
    }
    sync_set_callbacks(pointer, Unmanaged.passUnretained(self).toOpaque(), header, body, open, connected, trace)
  }
}
