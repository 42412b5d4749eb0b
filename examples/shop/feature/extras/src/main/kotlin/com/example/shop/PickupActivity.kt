package com.example.shop

import android.view.ViewGroup
import android.widget.TextView
import androidx.core.view.isVisible
import com.example.shop.extras.R

class PickupActivity : ShopActivity() {
    override fun build() {
        setContentView(R.layout.activity_pickup)
        onClick(R.id.pickup_find) {
            after(300) {
                listOf("Bergen", "Oslo", "Tromsø").forEach(::addStore)
                intent.getStringExtra("bannerMs")?.let { after(it.toLong()) { view(R.id.pickup_banner).isVisible = true } }
            }
        }
    }

    private fun addStore(name: String) {
        val row = layoutInflater.inflate(R.layout.row_pickup, null)
        (view(R.id.pickup_choice).parent as ViewGroup).addView(row)
        with(row.findViewById<TextView>(R.id.pickup_row)) {
            text = name
            setOnClickListener { show(R.id.pickup_choice, "Store: $name") }
        }
    }
}
