# frozen_string_literal: true

# Takes a hold through payment over plain HTTP, with only the standard library:
#
#   VEZ_URL=… VEZ_SHOP_KEY=… VEZ_SALE=tenis ruby checkout.rb HOLD_ID
require "erb"
require "json"
require "net/http"
require "securerandom"
require "time"

# The shop's calls.
class Vez
  RETRIED = %w[429 502 503 504].freeze
  TRIES = 4
  # A buyer is waiting, so a longer Retry-After is an error at once.
  MAX_RETRY_AFTER = 30

  # Branch on `code`.
  class Error < StandardError
    attr_reader :code

    #: (String, String) -> void
    def initialize(code, detail)
      super("#{code}: #{detail}")
      @code = code
    end
  end

  #: (String, String) -> void
  def initialize(url, shop_key)
    @url = url.chomp("/")
    @authorization = { "Authorization" => "Bearer #{shop_key}" }
  end

  #: (String) -> Hash[String, untyped]
  def hold(id) = call(Net::HTTP::Get.new(hold_uri(id), @authorization))

  #: (String, Time) -> Hash[String, untyped]
  def start_payment(id, expires_at) = post(hold_uri(id, "/start-payment"), { expires_at: expires_at.iso8601 })

  #: (String, String) -> Hash[String, untyped]
  def confirm(id, payment) = post(hold_uri(id, "/confirm"), { payment: payment })

  private

  #: (String, ?String) -> URI::Generic
  def hold_uri(id, action = "") = URI("#{@url}/v1/holds/#{ERB::Util.url_encode(id)}#{action}")

  # The key is made once, so Vez takes every try for the same request.
  #: (URI::Generic, Hash[Symbol, untyped]) -> Hash[String, untyped]
  def post(uri, body)
    headers = @authorization.merge("Content-Type" => "application/json", "Idempotency-Key" => SecureRandom.uuid)
    call(Net::HTTP::Post.new(uri, headers).tap { |request| request.body = JSON.generate(body) })
  end

  #: (Net::HTTPRequest) -> Hash[String, untyped]
  def call(request)
    1.upto(TRIES) do |try|
      reply = exchange(request)
      wait = reply ? reply["Retry-After"].to_i : 0
      return read(reply) if try == TRIES || wait > MAX_RETRY_AFTER || (reply && !RETRIED.include?(reply.code))

      sleep(wait + (rand(0.0625..0.125) * (2**try)))
    end
  end

  #: (Net::HTTPRequest) -> Net::HTTPResponse?
  def exchange(request)
    uri = request.uri
    options = { use_ssl: uri.scheme == "https", open_timeout: 10, read_timeout: 10, write_timeout: 10 }
    Net::HTTP.start(uri.hostname, uri.port, options) { |http| http.request(request) }
  rescue IOError, SocketError, SystemCallError, Timeout::Error
    nil
  end

  #: (Net::HTTPResponse?) -> Hash[String, untyped]
  def read(reply)
    raise Error.new("unreachable", "Vez did not answer") unless reply

    data = JSON.parse(reply.body.to_s)
    reply.is_a?(Net::HTTPSuccess) ? data : raise(Error.new(data["code"], data["detail"]))
  rescue JSON::ParserError
    raise Error.new("unexpected_reply", "HTTP #{reply.code} with a body that is not Vez's")
  end
end

begin
  vez = Vez.new(ENV.fetch("VEZ_URL", "http://127.0.0.1:8080"), ENV.fetch("VEZ_SHOP_KEY"))
  hold = vez.hold(ARGV.first || abort("usage: ruby checkout.rb HOLD_ID"))
  abort("That hold is for another sale.") unless hold["sale"] == ENV.fetch("VEZ_SALE", "tenis")

  vez.start_payment(hold["id"], Time.now + 600)
  payment = "card-#{hold['id']}" # A real shop charges the card here.
  # It then ships on `sold`, and refunds on `refund_required`.
  puts "Result: #{vez.confirm(hold['id'], payment)['result']}"
rescue Vez::Error => e
  abort(e.message)
end
