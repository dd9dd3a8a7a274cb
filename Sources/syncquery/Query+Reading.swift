import FoundationEssentials
import SyncCLI
import SyncCache
import SyncCore
import SyncPresent

// The commands that read lists and entries.
extension Query {
  func lists() throws -> ExitCode {
    let lists = try lookup.lists()
    try print(json: lists.map(\.json).json, text: TextViews().table(of: lists))
    return .done
  }

  func list() throws -> ExitCode {
    if invocation.has(.atom), invocation.has(.json) {
      throw Failure(.usage, "give either --atom or --json")
    }
    let page = try lookup.page(
      of: invocation.argument(0), number: invocation.count(.page, least: 1),
      limit: invocation.count(.limit, least: 0))
    if invocation.has(.atom) {
      try Terminal.write(body: Array(page.atom.utf8))
    } else {
      try print(jsonBytes: page.jsonBytes, text: TextViews().lines(of: page))
    }
    return .done
  }

  func show() throws -> ExitCode {
    let detail = try lookup.entry(source: invocation.argument(0), id: invocation.argument(1))
    try print(json: detail.json, text: TextViews().lines(of: detail))
    return .done
  }

  func search() throws -> ExitCode {
    let words = invocation.arguments.joined(separator: " ")
    let found = try lookup.search(words, limit: invocation.count(.limit, least: 0))
    try print(
      jsonBytes: JSON.bytes(ofArray: found.lazy.map(\.json)),
      text: TextViews().lines(of: found, numberedFrom: 1, mixed: true)
    )
    return .done
  }

  func image() throws -> ExitCode {
    let image = try lookup.image(at: invocation.argument(0))
    if invocation.has(.json) {
      try Terminal.print(json: image.json)
    } else if Terminal.isInteractive {
      let message = "this would write an image to the terminal; redirect it to a file or a viewer"
      throw Failure(.usage, message)
    } else {
      try Terminal.write(Array(image.body))
    }
    return .done
  }

  func body() throws -> ExitCode {
    let response = try lookup.response(for: invocation.argument(0))
    if invocation.has(.json) {
      try Terminal.print(json: response.json)
    } else {
      try Terminal.write(body: Array(response.body))
    }
    return .done
  }
}
