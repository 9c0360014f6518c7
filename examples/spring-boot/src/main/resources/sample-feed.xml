<feed>
  <entry><title>Harbour reopens</title></entry>
  <entry><title>Night trains return</title></entry>
</feed>
